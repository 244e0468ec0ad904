"""Pictures for reports, notebooks and the explorer alike.

Each function gives an Altair chart, which a notebook shows and `save_chart` saves.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
