"""An mdscheck adapter. Run it with: mdscheck run py:adapter.py:Adapter"""

from typing import Any, ClassVar


class Adapter:
    """Serves each operation that it has a method for, such as features(X, k), lingoes(D, k) or place(D, k, new)."""

    name = "my-library"
    version = "0.0.0"
    conventions: ClassVar[dict[str, Any]] = {}

    def classical(self, D: Any, k: int) -> Any:
        """Classical MDS of the table D, a numpy array. D may be invalid: empty, not square, NaN.

        Return the map as n rows and k columns, or a dict with "Y" and "eigenvalues".
        A ValueError is a refusal, and any other exception is a crash.
        """
        raise ValueError("not implemented")  # PLACEHOLDER: return my_library.mds(D, k)
