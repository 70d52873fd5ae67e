-- The load balancer's health checks are not traffic.
CREATE TEMPORARY VIEW visits AS
SELECT * FROM requests WHERE page <> '/health';

CREATE TEMPORARY VIEW traffic AS
SELECT
  DATE :day AS day,
  :hour AS hour,
  page,
  count(*) AS requests,
  count_if(status >= 500) AS errors,
  max(milliseconds) AS slowest
FROM visits
GROUP BY page;
