"""One record for each operator, in the module of its family."""

import importlib
import pkgutil

RECORDS = {}
for family in pkgutil.iter_modules(__path__):
    RECORDS |= importlib.import_module(f"{__name__}.{family.name}").RECORDS
