SELECT sku, name, units, counted FROM stock ORDER BY sku;
