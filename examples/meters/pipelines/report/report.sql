SELECT meter, sum(kwh) AS kwh, max_by(day, kwh) AS busiest FROM usage GROUP BY meter ORDER BY meter
