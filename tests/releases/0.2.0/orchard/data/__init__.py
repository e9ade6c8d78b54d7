from . import soil as soil
