SELECT detect_language(text) AS language, count(*) AS reviews, round(avg(stars), 1) AS stars
FROM reviews
GROUP BY language
ORDER BY reviews DESC, language NULLS LAST
