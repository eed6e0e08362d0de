from warehouse.fixtures import warehouse, warehouse_address

__all__ = ["warehouse", "warehouse_address"]
