"""Markdown that is easy to get wrong. Each text is one cell of an instructor's notebook."""

from nbformat.v4 import new_markdown_cell

DOT = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
TEXTS = [
    "Week *one*\n===\n```\n# not a heading\n```",
    r"$\newcommand{\vect}[1]{\boldsymbol{#1}} \DeclareMathOperator*{\argmin}{arg\,min}$ Macros.",
    r"Later: $\hat{\vect\beta} = \argmin_{\vect b} \pmb{L}(\vect b) \mbox{ for all } b$.",
    "\\begin{eqnarray}\na &=& b_1 * c_2 \\\\\n  &<& d * e\n\\end{eqnarray}",
    "$$\\begin{split}\nf(x) &= (x + 1)^2 \\\\\n- 1\n&= x^2\n\\end{split}$$",
    r"See $\eqref{line}$. $$y = X\beta \tag{1.2} \label{line}$$",
    r"\\(a_1 < b_1\\) and \\[\sum_i x_i\\] but \(plain\) and \[plain\]",
    r"$\require{physics} \dv{f}{x} \cancel{y} \color{red}{z} \ce{H2O} \boxed{\mathbb{R}}$",
    r"$$\left[\begin{array}{c|r} 1 & 22 \\ \hline 333 & 4 \end{array}\right]"
    r"\underbrace{a + b}_{\text{größe}} \xrightarrow{n \to \infty} \mathrm{λ₂}$$",
    "$$" + " + ".join(rf"\beta_{{{k}}} x^{{{k}}}" for k in range(14)) + "$$",
    "<details><summary>Why $x_1$?</summary>$x_1^2 + x_2^2$ and *stars*</details>",
    "<details>\n<summary>Hint</summary>\n$$a_1 * b_1 * c$$\n\nAnd **more**.\n</details>",
    r"It costs \\$40 or \\$50, and `$x$` is code, as is <code>$y$</code>.",
    "One price of $5.\n\nAnd another of $6.",
    "| size | value |\n| :-: | --: |\n| $|x|$ | $\\|x\\|_2$ |\n| `a \\| b` | 2 |",
    '<img src="attachment:a%20dot.png" width="40" alt="A dot"> ![A dot](attachment:dot.png)',
    "1. one\n   - inner\n\n     more\n2. two\n\n- [x] done\n- [ ] not\n\n7) seven",
    "~~gone~~ ~too~ snake_case_name 2*3*4 **bold**text a  \nb www.example.org <https://example.org>",
    "> quoted $a\n> b$\nlazy\n\n    indented $code$\n\n```python\nprint('$x$')  # <b>\n```",
    '<div class="alert alert-info"><b>Note:</b> $n > p$</div>\n\n<center>middle</center>',
    '<span style="color: green; position: fixed" onclick="ran = 1">green</span>',
    "<font color=red>red</font> <kbd>Esc</kbd> x<sup>2</sup> &copy; &nosuch;",
    "<style>p { display: none }</style><script>ran = 1</script>\n\nStill here, List<int> & a<b.",
    '<a href="javascript:ran = 1">no link</a> <iframe src="x"></iframe> <!-- unsaid -->said',
    "<div><b>Never closed",
    "</div></div></main>Closed too often",
    '## The `fit` of $\\lambda_1$, "so" & *more*\n<a id="spot"></a>[up](#Week-one) [on](#spot)',
    "## Größe: 100%?\n[ref][r] and a footnote[^1]\n\n[r]: #Größe:-100%25?",
]


def cells(texts=TEXTS):
    attachments = {name: {"image/png": DOT} for name in ["dot.png", "a dot.png", "a%20dot.png"]}
    return [new_markdown_cell(text, attachments=attachments) for text in texts]
