"""The libraries that students may import, and the aliases for names that those libraries have removed."""

# The top-level modules that every grading promises to students.
LIBRARIES = (
    *("numpy", "scipy", "pandas", "sympy", "tqdm", "IPython", "matplotlib"),
    *("mpmath", "dateutil", "tzdata", "typing_extensions"),
)
# The other modules of Matplotlib and IPython, and those that they import.
PARTS = (
    *("mpl_toolkits", "pylab", "contourpy", "cycler", "fontTools", "kiwisolver", "PIL", "packaging"),
    *("pyparsing", "asttokens", "colorama", "executing", "jedi", "parso", "ipython_pygments_lexers"),
    *("pexpect", "prompt_toolkit", "psutil", "ptyprocess", "pure_eval", "matplotlib_inline", "pygments"),
    *("stack_data", "traitlets", "wcwidth"),
)

# By module or class, each name that some versions lack, and an expression that does the same.
ALIASES = {
    "numpy": {
        **dict.fromkeys(["Inf", "Infinity", "PINF", "infty"], "inf"),
        **dict.fromkeys(["NAN", "NaN"], "nan"),
        **{name: f"builtins.{name}" for name in ("bool", "complex", "float", "int", "object", "str")},
        **{name: f"arc{name[1:]}" for name in ("acos", "asin", "atan", "atan2", "acosh", "asinh", "atanh")},
        "NINF": "-inf",
        "NZERO": "-0.0",
        "PZERO": "0.0",
        "alltrue": "all",
        "asscalar": "lambda a: a.item()",
        "asfarray": "lambda a, dtype=float64: asarray(a, dtype if issubdtype(dtype, inexact) else float64)",
        "cfloat": "complex128",
        "complex_": "complex128",
        "concat": "concatenate",
        "cumproduct": "cumprod",
        "float_": "float64",
        "in1d": "lambda ar1, *args, **options: isin(ravel(ar1), *args, **options)",
        "long": "int_",
        "longfloat": "longdouble",
        "mat": "asmatrix",
        "math": "__import__('math')",
        "msort": "lambda a: sort(a, axis=0)",
        "permute_dims": "transpose",
        "pow": "power",
        "product": "prod",
        "round_": "round",
        "row_stack": "vstack",
        "sometrue": "any",
        "string_": "bytes_",
        "trapezoid": "trapz",
        "trapz": "trapezoid",
        "unicode_": "str_",
        "RankWarning": "exceptions.RankWarning",
        "ComplexWarning": "exceptions.ComplexWarning",
        "VisibleDeprecationWarning": "exceptions.VisibleDeprecationWarning",
        "AxisError": "exceptions.AxisError",
    },
    "scipy.integrate": {"cumtrapz": "cumulative_trapezoid", "simps": "simpson", "trapz": "trapezoid"},
    "scipy.linalg": {name: f"__import__('numpy').{name}" for name in ("kron", "tri", "tril", "triu")},
    "pandas": {
        "value_counts": "lambda values, *args, **options: Series(values).value_counts(*args, **options)"
    },
    "pandas:DataFrame": {
        "append": "lambda self, other, **options: concat([self, other if isinstance(other, DataFrame) else "
        "DataFrame(other if type(other) is list else [other])], **options)",
        "applymap": "DataFrame.map",
        "as_matrix": "DataFrame.to_numpy",
        "iteritems": "DataFrame.items",
    },
    "pandas:Series": {
        "as_matrix": "Series.to_numpy",
        "iteritems": "Series.items",
        "ravel": "lambda self, order='C': self.to_numpy().ravel(order)",
    },
}
