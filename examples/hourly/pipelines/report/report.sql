SELECT day, hour, sum(requests) AS requests, sum(errors) AS errors, max_by(page, slowest) AS slowest_page
FROM traffic
GROUP BY day, hour
ORDER BY day, hour;
