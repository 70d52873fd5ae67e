SELECT landing, count(*) AS sessions, sum(clicks) AS clicks FROM sessions GROUP BY landing ORDER BY landing
