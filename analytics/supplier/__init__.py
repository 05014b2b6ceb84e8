"""The case to put to a supplier: its failure rate, returns and cost, with the evidence."""

from fleetgauge.analytics.supplier.pack import SupplierPack, supplier_pack

__all__ = ["SupplierPack", "supplier_pack"]
