"""Regular polysemy from corpora.

The public API is what this module and `polyseme.charts` export. A name's module is imported when
the name is first used, so that a quick query does not wait for PyTorch or Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
