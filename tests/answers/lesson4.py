from . import Answers

a = Answers("""
def ridge_loss(X, y, beta, lam):
    return np.sum((y - X @ beta) ** 2) / 2 + lam / 2 * np.sum(beta[1:] ** 2)
""")
a.right("r = X @ beta - y; return (r @ r + lam * (beta @ beta - beta[0] ** 2)) / 2")
a.right("np.sum(beta[1:] ** 2)", "np.linalg.norm(beta[1:]) ** 2")
a.wrong("beta[1:]", "beta", says="intercept")
a.wrong("beta[1:]", "beta[:-1]")
a.wrong("beta[1:]", "beta[1]")
a.wrong("np.sum((y", "np.mean((y", says="sum")
a.wrong("lam / 2", "lam", says="½")
a.wrong(" / 2", "", says="twice")
a.wrong("lam / 2", "lam**2 / 2")
a.wrong("np.sum(beta[1:] ** 2)", "np.sum(beta[1:]) ** 2")
a.wrong("np.sum(beta[1:] ** 2)", "np.linalg.norm(beta[1:])", says="must be squared")
a.wrong("return (np.linalg.norm(y - X @ beta) + lam * np.linalg.norm(beta[1:])) / 2", says="both")
a.wrong("beta[1:] ** 2", "abs(beta[1:])")

a = Answers("""
def ridge_solution(X, y, lam):
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * D, X.T @ y)
""")
a.right("solve(X.T @ X + lam * D, X.T @ y)", "inv(X.T @ X + lam * D) @ X.T @ y")
a.right("D = np", "ridge = np", "D[0", "ridge[0", "* D", "* ridge")
a.right("    D[0, 0] = 0", "    D[0, 0] = 0  # as in ridge(X, y, lam)")
a.right("""
    extra = np.sqrt(lam) * np.eye(X.shape[1])[1:]
    return normal_equation(np.vstack([X, extra]), np.r_[y, np.zeros(len(extra))])
""")
a.right("""
    means = X[:, 1:].mean(axis=0)
    U, s, Vt = np.linalg.svd(X[:, 1:] - means, full_matrices=False)
    w = Vt.T @ (s / (s**2 + lam) * (U.T @ y))
    return np.r_[y.mean() - means @ w, w]
""")
a.wrong("D[0, 0] = 0", "pass", says="intercept")
a.wrong("D[0, 0]", "D[-1, -1]")
a.wrong("lam * D", "2 * lam * D", says="twice")
a.wrong("lam * D", "len(y) * lam * D", says="factor of m")
a.wrong("lam * D", "lam", says="diagonal")
a.wrong("X.shape[1]", "len(X)", says="ValueError")
a.wrong("return ridge(X, y, lam)", says="yourself")
a.wrong("import course_utils as cu; return cu.elastic_net(X, y, 0, lam)", says="yourself")
a.wrong("from course_utils import ridge as fit; return fit(X, y, lam)", says="yourself")
a.wrong(
    """
    from sklearn.linear_model import Ridge
    model = Ridge(alpha=lam).fit(X[:, 1:], y)
    return np.r_[model.intercept_, model.coef_]
    """,
    says="yourself",
)

a = Answers("""
def lambda_max(X, y):
    return np.abs(X[:, 1:].T @ (y - y.mean())).max()
""")
a.right("X[:, 1:]", "X")
a.right("return np.linalg.norm(y @ (X - X.mean(axis=0)), np.inf)")
a.right("return max(abs(np.cov(x, y)[0, 1]) for x in X.T[1:]) * (len(y) - 1)")
a.wrong("np.abs", "", says="either direction")
a.wrong("return abs((X[:, 1:].T @ (y - y.mean())).max())")
a.wrong("(y - y.mean())", "y", says="mean")
a.wrong("y.mean()", "np.median(y)")
a.wrong(".max()", ".min()")
a.wrong(".max()", ".sum()")
a.wrong(".max()", ".max() / len(y)", says="factor of m")
a.wrong("1:", "2:", ".max()", ".max(initial=0)")
a.wrong("return 703.03")

a = Answers("""
def one_standard_error(lams, errors):
    means = errors.mean(axis=1)
    best = errors[means.argmin()]
    bar = means.min() + best.std(ddof=1) / np.sqrt(len(best))
    return lams[means <= bar].max()
""")
a.right("bar].max()", "bar][-1]")
a.right("best.std(ddof=1) / np.sqrt(len(best))", "pd.Series(best).sem()")
a.right("best.std(ddof=1) / np.sqrt(len(best))", "best.std() / np.sqrt(len(best) - 1)")
a.right("lams[means <= bar].max()", "max(lam for lam, e in zip(lams, means) if e <= bar)")
a.wrong("lams[means <= bar].max()", "lams[abs(means - bar).argmin()]", says="nearest")
a.wrong("lams[means <= bar].max()", "lams[means.argmin()]", says="least")
a.wrong("lams[means <= bar].max()", "lams[np.where(means <= bar, means, -1).argmax()]")
a.wrong("lams[means <= bar].max()", "np.flatnonzero(means <= bar).max()")
a.wrong("bar].max()", "bar].min()", says="largest")
a.wrong("ddof=1", "", says="ddof")
a.wrong(" / np.sqrt(len(best))", "", says="square root")
a.wrong("np.sqrt(len(best))", "len(best)")
a.wrong("len(best)", "len(lams)")
a.wrong("len(best)", "5", says="five folds")
a.wrong("best.std(ddof=1)", "errors.std(axis=1, ddof=1)", says="of its own")
a.wrong("best.std(ddof=1)", "errors.std(axis=1, ddof=1).mean()")
a.wrong("best.std(ddof=1)", "means.std(ddof=1)")
a.wrong(
    "return lams[means <= bar].max()",
    """i = means.argmin()
    while i + 1 < len(lams) and means[i + 1] <= bar:
        i += 1
    return lams[i]""",
)

a = Answers("""
def validation_errors(X, y, lams, folds):
    errors = np.zeros((len(lams), len(folds)))
    for k, held in enumerate(folds):
        fit = np.delete(np.arange(len(y)), held)
        for i, lam in enumerate(lams):
            beta = lasso(X[fit], y[fit], lam)
            errors[i, k] = np.mean((X[held] @ beta - y[held]) ** 2)
    return errors
""")
a.right("np.delete(np.arange(len(y)), held)", "np.concatenate(folds[:k] + folds[k + 1 :])")
a.right("np.delete(np.arange(len(y)), held)", "[i for i in range(len(y)) if i not in held]")
a.right("np.delete(np.arange(len(y)), held)", "~np.isin(np.arange(len(y)), held)")
a.right("lasso(X[fit], y[fit], lam)", "elastic_net(X[fit], y[fit], lam, 0)")
a.right("return errors", "return errors.tolist()")
OURS = "beta = lasso(X[fit], y[fit], lam)"
THEIRS = """from sklearn.linear_model import Lasso
            model = Lasso({}).fit(X[fit, 1:], y[fit])
            beta = np.r_[model.intercept_, model.coef_]"""
a.right(OURS, THEIRS.format("alpha=lam / len(fit), tol=1e-12"))
a.right(OURS, THEIRS.format("alpha=lam / len(fit), tol=1e-10"))  # as the lesson writes it
a.wrong(OURS, THEIRS.format("alpha=lam / len(fit)"), says="tol=1e-12")
a.wrong(OURS, THEIRS.format("alpha=lam / len(y)"), says="rows that it fits")
a.wrong("X[fit], y[fit]", "X, y", says="not held out")
a.wrong("X[held] @ beta - y[held]", "X[fit] @ beta - y[fit]", says="training error")
a.wrong("X[held] @ beta - y[held]", "X @ beta - y", says="Only the fold")
a.wrong("        for i,", "        fit, held = held, fit\n        for i,", says="swapped")
a.wrong("return errors", "return errors.T", says="transposed")
a.wrong("return errors", "return errors.mean(axis=1)", says="averaged")
a.wrong("return errors", "return errors**0.5", says="root")
a.wrong("np.mean", "np.sum", says="mean")
a.wrong("lasso(", "ridge(", says="ridge")
a.wrong("y[fit], lam", "y[fit], lam * len(fit)", says="factor of m")
a.wrong("y[fit], lam", "y[fit], lam * len(fit) / len(y)")
a.wrong("y[fit], lam", "y[fit], lam / len(fit)", says="as it is")
a.wrong("y[fit], lam", "y[fit], lam / len(y)", says="as it is")
a.wrong("enumerate(lams)", "enumerate(sorted(lams))")
a.wrong("enumerate(folds)", "enumerate(np.array_split(np.arange(len(y)), len(folds)))")
a.wrong("np.delete(np.arange(len(y)), held)", "~held", says="row numbers")
a.wrong("np.delete(np.arange(len(y)), held)", "folds[k - 1]")

a = Answers("""
def ridge_descent(X, y, lam, epochs):
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    eta = 1 / np.linalg.eigvalsh(X.T @ X + lam * D).max()
    beta = np.zeros(X.shape[1])
    beta[0] = y.mean()
    path = [beta]
    for _ in range(epochs):
        beta = beta - eta * (X.T @ (X @ beta - y) + lam * D @ beta)
        path.append(beta)
    return np.array(path)
""")
a.right("np.array(path)", "path")
a.right("lam * D @ beta", "lam * np.r_[0, beta[1:]]")
a.right("np.linalg.eigvalsh(X.T @ X + lam * D).max()", "np.linalg.norm(X.T @ X + lam * D, 2)")
a.right("eigvalsh", "eigvals")
a.wrong("D[0, 0] = 0", "pass", says="intercept is penalised")
a.wrong("lam * D @ beta", "lam * beta")
a.wrong("X.T @ X + lam * D", "X.T @ X", says="adds curvature")
a.wrong("beta[0] = y.mean()", "pass", says="mean of y")
a.wrong("lam * D", "len(y) * lam * D", says="factor of m")
a.wrong("beta = beta -", "beta -=", says="-=")
a.wrong("[beta]", "[]", says="start")
a.wrong("np.array(path)", "beta", says="whole path")
a.wrong("eta = 1 /", "eta = 2 /")
a.wrong(".max()", ".min()")
a.wrong("(X.T @ (X @ beta - y)", "(2 / len(y) * X.T @ (X @ beta - y)")
a.wrong("(X.T @", "(2 / len(y) * X.T @", says="2/m")
a.wrong("+ lam * D @ beta", "- lam * D @ beta")
a.wrong("1 / np.linalg.eigvalsh(X.T @ X + lam * D).max()", "1 / (lam + np.linalg.norm(X, 2) ** 2)")
a.wrong("return np.array([ridge(X, y, lam)] * (epochs + 1))", says="yourself")
