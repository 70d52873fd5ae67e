sku STRING, name STRING, units INT
