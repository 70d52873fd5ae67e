-- Each input is a view. With no outputs in stoker.toml, the last statement is printed.
SELECT product, sum(cents) AS cents
FROM orders
GROUP BY product
ORDER BY cents DESC;
