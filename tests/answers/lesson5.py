from . import Answers

a = Answers("""
def abs_subgradient(w):
    return np.sign(w)
""")
a.right("return np.where(w >= 0, 1, -1)")
a.right("return [1 if v > 0 else -1 for v in w]")
a.right("return np.where(w == 0, np.random.default_rng().uniform(-1, 1, len(w)), np.sign(w))")
a.wrong("return w / np.abs(w)", says="nan")
a.wrong("return np.where(w == 0, 2, np.sign(w))")
a.wrong("return np.clip(w, -1, 1)")
a.wrong("return np.where(abs(w) < 1e-6, 0, np.sign(w))")
a.wrong("return w / (abs(w) + 1e-8)")
a.wrong("return (w > 0) * 1.0", says="Left of zero")
a.wrong("return np.abs(w)", says="height")
a.wrong("return -np.sign(w)", says="sign")

a = Answers("""
def elastic_net_subgradient(X, y, beta, lam1, lam2):
    g = -X.T @ (y - X @ beta)
    g[1:] += lam1 * np.sign(beta[1:]) + lam2 * beta[1:]
    return g
""")
a.right("np.sign(beta[1:])", "np.where(beta[1:] >= 0, 1, -1)")
a.right("np.sign(beta[1:])", "np.where(beta[1:] == 0, -0.3, np.sign(beta[1:]))")
a.right("w = np.r_[0, beta[1:]]; return (X @ beta - y) @ X + lam1 * np.sign(w) + lam2 * w")
a.wrong("[1:]", "", says="intercept")
a.wrong("-X.T", "X.T", says="sign")
a.wrong("-X.T", "-2 / len(y) * X.T", says="2/m")
a.wrong("lam2 * beta", "2 * lam2 * beta", says="λ₂ term")
a.wrong("np.sign", "np.abs")
a.wrong("+= lam1", "+= lam2", "+ lam2", "+ lam1", says="places")
a.wrong("np.sign(beta[1:])", "np.where(beta[1:] == 0, 1.5, np.sign(beta[1:]))")
a.wrong("np.sign(beta[1:])", "beta[1:] / abs(beta[1:])", says="nan")
a.wrong("    return g", "    beta[0] = 0\n    return g", says="changes its input")
a.wrong("return g", "return g / np.linalg.norm(g)")

a = Answers("""
def halving_descent(X, y, lam1, lam2, eta, epochs):
    beta = np.zeros(X.shape[1])
    path = [beta]
    for k in range(epochs):
        g = -X.T @ (y - X @ beta)
        g[1:] += lam1 * np.sign(beta[1:]) + lam2 * beta[1:]
        if g.any():
            beta = beta - eta / 2 ** (k // 100) * g / np.linalg.norm(g)
        path.append(beta)
    return np.array(path)
""")
a.right("g.any()", "True")
a.right(
    "eta / 2 ** (k // 100) * g / np.linalg.norm(g)", "g / (g @ g) ** 0.5 * eta * 0.5 ** (k // 100)"
)
a.right(
    " / 2 ** (k // 100)", "", "path.append(beta)", "path.append(beta); eta /= 1 + (k % 100 == 99)"
)
a.right("-X.T @ (y - X @ beta)", "X.T @ X @ beta - X.T @ y")
a.wrong("2 ** (k // 100)", "max(1, 2 * (k // 100))")
a.wrong("2 ** (k // 100)", "(1 + k // 100)")
a.wrong("k // 100", "min(k // 100, 3)")
a.wrong("k // 100", "k / 100")
a.wrong("k // 100", "(k + 1) // 100")
a.wrong("k // 100", "max(k - 1, 0) // 100")
a.wrong("k // 100", "k // 100 + 1")
a.wrong("k // 100", "0")
a.wrong(" / np.linalg.norm(g)", "")
a.wrong("[1:]", "")
a.wrong(" + lam2 * beta[1:]", "")
a.wrong("np.sign(beta[1:])", "np.where(beta[1:] >= 0, 1, -1)")
a.wrong("beta = beta -", "beta -=", says="+=")

a = Answers("""
def patient_descent(X, y, lam1, lam2, eta, epochs, patience=30):
    def loss(b):
        return sum((y - X @ b) ** 2) / 2 + lam1 * sum(abs(b[1:])) + lam2 / 2 * sum(b[1:] ** 2)
    beta = best = np.zeros(X.shape[1])
    path, failed = [beta], 0
    for _ in range(epochs):
        g = -X.T @ (y - X @ beta)
        g[1:] += lam1 * np.sign(beta[1:]) + lam2 * beta[1:]
        if g.any():
            beta = beta - eta * g / np.linalg.norm(g)
        failed += 1
        if loss(beta) < loss(best):
            best, failed = beta, 0
        if failed == patience:
            beta, eta, failed = best, eta / 2, 0
        path.append(beta)
    return np.array(path)
""")
a.right("g.any()", "True", "== patience", ">= patience")
a.right("loss(beta) < loss(best)", "loss(beta) < min(map(loss, path))")
a.right("loss(beta) < loss(best)", "loss(beta) <= loss(best)")
a.right("-X.T @ (y - X @ beta)", "X.T @ X @ beta - X.T @ y")
a.right("eta * g / np.linalg.norm(g)", "g / (g @ g) ** 0.5 * eta")
a.right("sum((y - X @ b) ** 2) / 2", "b @ X.T @ X @ b / 2 - y @ X @ b")
a.wrong(" + lam1 * sum(abs(b[1:])) + lam2 / 2 * sum(b[1:] ** 2)", "", says="penalties")
a.wrong("best, failed = beta, 0", "best, failed = beta, failed - 1", says="in a row")
a.wrong("= best, eta / 2", "= beta, eta / 2", says="go back")
a.wrong("== patience", "> patience", says="too many")
a.wrong("== patience", "== 30")
a.wrong("eta / 2, 0", "eta / 2, failed")
a.wrong("eta / 2, 0", "eta, 0")
a.wrong("loss(best)", "loss(path[-1])", says="not the last one")
a.wrong("append(beta)", "append(best)")
a.wrong("** 2) / 2 +", "** 2) +")
a.wrong("lam2 / 2", "lam2")
a.wrong("b[1:]", "b")
a.wrong("return subgradient(X, y, lam1, lam2, eta, epochs)")

a = Answers("""
def count_errors(scores, y, threshold):
    called = scores > threshold
    return np.sum(called & (y == 0)), np.sum(~called & (y == 1))
""")
a.right("called = scores > threshold; return [int((called > y).sum()), int((called < y).sum())]")
a.right("called = scores > threshold; return np.array([called @ (1 - y), ~called @ y])")
a.wrong("scores > threshold", "scores >= threshold", says="above")
a.wrong("> threshold", "> 0.5", says="threshold")
a.wrong("~called", "(scores < threshold)", says="equals the threshold")
a.wrong(
    "(called & (y == 0))",
    "(~called & (y > 0))",
    "~called & (y == 1)",
    "called & (y == 0)",
    says="order",
)
a.wrong("np.sum", "np.mean", says="m times too small")
a.wrong("scores > threshold", "abs(scores) > threshold")
a.wrong("scores > threshold", "scores < threshold")
a.wrong("return np.sum((scores > threshold) != y)", says="shape")

a = Answers("""
def polyak_step(beta, g, gap):
    if not g.any():
        return beta
    return beta - gap * g / (g @ g)
""")
a.right("(g @ g)", "np.linalg.norm(g) ** 2")
a.right("return beta - gap * np.linalg.pinv(g[None])[:, 0]")
a.right("size = sum(g**2); return [b - gap * v / (size or 1) for b, v in zip(beta, g)]")
a.wrong("return beta - gap * g / (g @ g)", says="nan")
a.wrong("not g.any()", "np.allclose(g, 0)", says="exactly")
a.wrong("not g.any()", "g @ g < 1e-12", says="exactly")
a.wrong("(g @ g)", "np.linalg.norm(g)", says="twice")
a.wrong("beta - gap", "beta + gap", says="against")
a.wrong("gap * g", "2 * gap * g", says="twice too long")
a.wrong("gap * g", "gap / 2 * g", says="half")
a.wrong("return gap / np.linalg.norm(g)", says="the new β")
a.wrong("beta - gap * g / (g @ g)", "gap / np.linalg.norm(g)", says="otherwise return η")
a.wrong("g.any()", "g.all()")
a.wrong("return beta - gap * g / (g @ g + 1e-12)", says="Add nothing")
a.wrong("return beta - gap * g / max(g @ g, 1e-12)", says="Add nothing")
a.wrong("return beta - gap * g / (g @ g + 1e-8)", says="exactly")
a.wrong("size = np.linalg.norm(g) + 1e-12; return beta - gap * g / size**2", says="Add nothing")
a.right("not g.any()", "np.allclose(g, 0, atol=0)")
a.wrong("(g @ g)", "abs(g).sum() ** 2")
a.wrong("beta - gap", "-gap")
