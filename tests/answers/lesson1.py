from . import Answers

a = Answers("""
def rmse(X, y, beta):
    return np.sqrt(np.mean((X @ beta - y) ** 2))
""")
a.right("return np.linalg.norm(y - X.dot(beta)) / len(y) ** 0.5")
a.right("return float(sum((x @ beta - t) ** 2 for x, t in zip(X, y)) / len(y)) ** 0.5")
a.right("return np.hypot(np.std(y - X @ beta), np.mean(y - X @ beta))")
a.wrong("np.sqrt", "", says="root")
a.wrong("np.mean", "np.sum", says="mean")
a.wrong("np.mean", "np.median")
a.wrong("return np.mean(np.sqrt((X @ beta - y) ** 2))", says="absolute")
a.wrong("return np.std(X @ beta - y)")
a.wrong("return np.linalg.norm(X @ beta - y) / len(y)")
a.wrong("return np.linalg.norm(X @ beta - y) / np.sqrt(len(y) - 1)")
a.wrong("return np.linalg.norm(X @ beta - y) / np.sqrt(342)")
a.wrong("return abs(np.mean(X @ beta - y))")
a.wrong("X @ beta", "beta[0] + beta[1] * X[:, 1]")
a.wrong("- y", "- y[:, None]", says="broadcasts")
a.wrong("return np", "return round(np", "** 2))", "** 2)), 2)")

a = Answers("""
def simple_line(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dx @ dx)
    return y.mean() - slope * x.mean(), slope
""")
a.right("(dx @ dy)", "(dx @ y)")
a.right("(dx @ dy) / (dx @ dx)", "np.cov(x, y)[0, 1] / np.var(x, ddof=1)")
a.right("(dx @ dy) / (dx @ dx)", "np.corrcoef(x, y)[0, 1] * y.std() / x.std()")
a.right("return y.mean() - slope * x.mean(), slope", "return [np.mean(y - slope * x), slope]")
a.wrong("y.mean() - slope * x.mean(), slope", "slope, y.mean() - slope * x.mean()", says="order")
a.right("(dx @ dy) / (dx @ dx)", "dx @ dy / np.linalg.norm(dx) ** 2")
a.wrong("X = add_bias(x); return np.linalg.solve(X.T @ X, X.T @ y)", says="`solve`")
a.wrong("X = add_bias(x); return np.linalg.inv(X.T @ X) @ X.T @ y", says="`inv`")
a.wrong("return ridge(add_bias(x), y, 0)", says="`ridge`")
a.wrong("return batch_gd(add_bias(x), y, 0.05, 20_000)[-1]", says="`batch_gd`")
a.wrong(
    "from scipy.optimize import curve_fit; return curve_fit(lambda x, a, b: a + b * x, x, y)[0]",
    says="`curve_fit`",
)
a.right("slope = (dx @ dy) / (dx @ dx)", "inv = 1 / (dx @ dx); slope = inv * (dx @ dy)  # solve")
a.wrong("y.mean() - slope * x.mean()", "y.mean()", says="intercept")
a.wrong("- slope *", "+ slope *")
a.wrong("(dx @ dx)", "(x @ x)")
a.wrong("(dx @ dx)", "(dy @ dy)")
a.wrong("(dx @ dy) / (dx @ dx)", "np.cov(x, y)[0, 1] / np.var(x)", says="divisor")
a.wrong("(dx @ dy) / (dx @ dx)", "y.std() / x.std()")
a.wrong("(dx @ dy)", "abs(dx @ dy)")
a.wrong("x.mean()", "np.median(x)")
a.wrong(
    "dx, dy = x - x.mean(),", "mean = x.mean(); x -= mean; dx, dy = x,", says="changes its input"
)
a.wrong("return normal_equation(add_bias(x), y)", says="yourself")
a.wrong("return np.polyfit(x, y, 1)[::-1]", says="yourself")

a = Answers("""
def slope_shifts(X, y):
    def slope(X, y):
        return np.linalg.solve(X.T @ X, X.T @ y)[1]
    without = [slope(np.delete(X, i, axis=0), np.delete(y, i)) for i in range(len(y))]
    return np.array(without) - slope(X, y)
""")
a.right("np.linalg.solve(X.T @ X, X.T @ y)", "normal_equation(X, y)")
a.right("np.linalg.solve(X.T @ X, X.T @ y)[1]", "np.polyfit(X[:, 1], y, 1)[0]")
a.right("y)[1]", "y)[-1]")
a.right("np.array(without) - slope(X, y)", "[s - slope(X, y) for s in without]")
a.right("""
    P = np.linalg.pinv(X)
    return -P[1] * (y - X @ P @ y) / (1 - np.diag(X @ P))
""")
a.wrong("np.array(without) - slope(X, y)", "slope(X, y) - np.array(without)", says="sign")
a.wrong(" - slope(X, y)", "", says="subtract")
a.wrong("- slope(X, y)", "- np.mean(without)")
a.wrong("np.array(without) - slope(X, y)", "abs(np.array(without) - slope(X, y))")
a.wrong("y)[1]", "y)[0]", says="intercept")
a.wrong("range(len(y))", "range(1, len(y))", says="shape")
a.wrong("np.delete(y, i)", "y[1:]")
a.wrong("P = np.linalg.pinv(X); return -P[1] * (y - X @ P @ y)")

a = Answers("""
def orthogonalise(X):
    Q = X.astype(float)
    for j in range(X.shape[1]):
        for k in range(j):
            q = Q[:, k]
            Q[:, j] -= (q @ Q[:, j]) / (q @ q) * q
    return Q
""")
a.right("q @ Q[:, j]", "q @ X[:, j]")
a.right("range(j)", "reversed(range(j))")
a.right("Q, R = np.linalg.qr(X); return Q * np.diag(R)")
a.right("""
    axes = []
    for v in X.T:
        axes.append(v - sum(q * (q @ v) / (q @ q) for q in axes))
    return np.column_stack(axes)
""")
a.wrong("q = Q[:, k]", "q = X[:, k]", "q @ Q[:, j]", "q @ X[:, j]", says="columns of X")
a.wrong("q = Q[:, k]", "q = X[:, k]", says="columns of X")
a.wrong("range(j)", "range(j)[-1:]", says="all the earlier")
a.wrong("return Q", "return Q / np.linalg.norm(Q, axis=0)", says="length 1")
a.wrong("return Q", "return Q.T", says="rows")
a.wrong("X.astype(float)", "X", says="changes its input")
a.wrong(" / (q @ q)", "")
a.wrong("(q @ q)", "np.linalg.norm(q)")
a.wrong("range(j)", "range(j)[:1]")
a.wrong("return np.column_stack([X[:, 0], X[:, 1:] - X[:, 1:].mean(axis=0)])")
