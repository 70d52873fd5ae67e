SELECT coalesce(country, 'unknown')              AS country,
       count(*)                                  AS orders,
       count_if(country <> shop)                 AS abroad,
       CAST(sum(cents) / 100 AS DECIMAL(10, 2))  AS revenue
FROM located
GROUP BY country
ORDER BY revenue DESC;
