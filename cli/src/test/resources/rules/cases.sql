-- A case is a header, then a query. The header has the rule that must fire and save a shuffle, or `none` if no rule may
-- change the plan; then the name. Cases whose name starts with * make up the quick test.
-- The tables t and u have: k, j small integers; f a double with NaN and both zeros; s a string of mixed case;
-- v an integer, often 0; d a decimal; n a string that is a number only where j = 1. All have nulls.

# fuse-aggregates *three aggregates
select * from (select k, sum(v) a from t where j = 1 group by k) join (select k, max(d) b from t where j = 2 group by k) using (k)
join (select k, count(*) c, avg(d) e from t group by k) using (k)
# fuse-aggregates *full join with errors outside the filters
select * from (select k, sum(cast(n as int)) a, max(cast(n as int) + 1) m, 10 div count(*) q from t where j = 1 group by k) x
full join (select k, sum(100 div v) b, 'tag' tag from t where v > 0 group by k) y on x.k = y.k
# fuse-aggregates *union
select 'a' tag, k, sum(v) a from t where j = 1 group by k union all select 'b', k, count(*) from t where v > 1 group by k
union all select 'c', k, 10 div count(*) from t where s = 'a' group by k
# fuse-aggregates left join, grouped again by the padded key
select y.k, count(*), sum(a), sum(b) from (select k, sum(v) a from t group by k) x
left join (select k, count(*) b from t where j = 2 and v = 1 group by k) y on x.k = y.k group by y.k
# fuse-aggregates right join with a further condition
select * from (select k, sum(v) a, 1 one from t where j = 0 group by k) x
right join (select k, count(*) b from t group by k) y on x.k = y.k and a > b - 8
# fuse-aggregates null-safe keys in another order
select * from (select k, s, sum(v) a from t where j < 2 group by k, s) x
join (select s, k, min(v) b from t where j > 0 group by s, k) y on x.k <=> y.k and y.s <=> x.s
# fuse-aggregates null-safe full join
select * from (select k, sum(v) a from t where j = 0 group by k) x
full join (select k, min(s) b from t where v = 2 group by k) y on x.k <=> y.k
# fuse-aggregates semi join
select * from (select k, sum(v) a from t group by k) x
left semi join (select k, count(*) b from t where j = 1 group by k) y on x.k = y.k and b > 1
# fuse-aggregates anti join
select * from (select k, sum(v) a from t group by k) x
left anti join (select k, count(*) b from t where j = 1 group by k) y on x.k = y.k and b > 1
# fuse-aggregates float keys
select * from (select f, sum(v) a from t where j = 1 group by f) x full join (select f, count(*) b from t group by f) y on x.f = y.f
# fuse-aggregates global aggregates, one with no rows
select * from (select count(*) a, sum(v) b from t where j = 1), (select count(*) c, max(s) e from t where v > 99), (select avg(d) g from t where k = 2)
# fuse-aggregates union of global aggregates
select count(*) a, sum(v) b from t where j = 1 union all select count(v), sum(k) from t where v > 99
# fuse-aggregates union with another table
select k, sum(v) a from t where j = 1 group by k union all select k, count(*) from t group by k union all select k, max(v) from u group by k
# fuse-aggregates distinct and filtered functions
select * from (select k, count(distinct cast(n as int)) a from t where j = 1 group by k) x
join (select k, count(distinct s) b, sum(100 div v) filter (where v > 0) c from t group by k) y using (k)
# fuse-aggregates having guards a division
select * from (select k, 100 div a q from (select k, sum(v) a from t where j = 1 group by k) where a > 0) x
full join (select k, count(*) b from t group by k having count(*) > 2) y using (k)
# fuse-aggregates a key that can throw
select * from (select cast(n as int) c, sum(v) a from t where j = 1 and k > 1 group by 1) x
full join (select cast(n as int) c, count(*) b from t where j = 1 and v > 0 group by 1) y using (c)
# fuse-aggregates a filter that can throw
select k, count(*) from t where v > 0 and 10 div v > 3 group by k union all select k, sum(v) from t where j = 2 group by k
# fuse-aggregates a source that is a join
select * from (select t.k, sum(u.v) a from t join u on t.s = u.s where t.j = 1 and u.j = 2 group by t.k) x
full join (select t.k, count(*) b from t join u on t.s = u.s where t.j = 2 and u.j = 0 group by t.k) y using (k)
# fuse-aggregates a source that is a union
with w as (select k, v from t union all select j, v from u)
select * from (select k, sum(v) a from w where v < 2 group by k) x full join (select k, max(v) b from w where k > 1 group by k) y using (k)
# fuse-aggregates in a subquery
select k, v from u where v < (select max(a + b) from (select k, sum(v) a from t where j = 1 group by k) join (select k, count(*) b from t group by k) using (k))
# aggregate-to-window *share of the group
select t.*, d / total from t join (select k, sum(d) total from t group by k) g on t.k = g.k where total > 0
# aggregate-to-window *left join with other filters
select * from (select * from t where v < 3) r
left join (select k, sum(cast(n as int)) a, 10 div count(*) q, 'x' tag from t where j = 1 group by k) g on r.k = g.k
# aggregate-to-window aggregate on the left, null-safe
select * from (select k, s, avg(d) a, max(v) m from t group by k, s) g right join t on g.k <=> t.k and g.s <=> t.s and v = m
# aggregate-to-window correlated subquery
select * from t where v > (select avg(v) from t i where i.k = t.k)
# aggregate-to-window correlated count
select k, v, (select count(*) from t i where i.k = t.k and i.j = 2) from t
# aggregate-to-window anti join
select * from t left anti join (select k, max(v) m from t where j > 0 group by k) g on t.k = g.k and v = m
# aggregate-to-window computed key
select t.*, c from t join (select v % 2 p, count(*) c from t group by 1) g on t.v % 2 = p
# aggregate-to-window source that is an aggregate
with w as (select k, j, sum(v) a from t group by k, j) select * from w where a > (select avg(a) from w i where i.k = w.k)
# aggregate-to-window rows joined to another table first
select t.k, t.v, u.d, m from t join u on t.s = u.s join (select k, max(v) m from t group by k) g on t.k = g.k and t.v < m where u.j = 1
# share-shuffles *three windows
select *, sum(v) over (partition by k, j), rank() over (partition by k, s order by v), max(d) over (partition by v, k order by j) from t
# share-shuffles *two levels
select key, max(a), count(*) from (select k key, j, sum(v) a from t group by k, j) group by key
# share-shuffles window over an aggregate
select k, f, sum(v), dense_rank() over (partition by k order by sum(v)) from t group by k, f
# share-shuffles aggregate over a window
select s, count(distinct m) from (select s, max(v) over (partition by s, j) m from t) group by s
# none *row_number with ties
select k, v, row_number() over (partition by k, j order by v) r, sum(v) over (partition by k, s) from t
# none frame of rows
select k, sum(v) over (partition by k, j order by v rows 1 preceding), sum(v) over (partition by k, s) from t
# none first
select * from (select k, first(v) a from t group by k) join (select k, count(*) b from t group by k) using (k)
# none collect_list above
select collect_list(a + b) from (select k, sum(v) a from t group by k) join (select k, count(*) b from t group by k) using (k)
# none limit with no order
select * from (select k, sum(v) a from t group by k) join (select k, count(*) b from t group by k) using (k) limit 2
# none random filter
select * from (select k, sum(v) a from t where rand(1) < 0.5 group by k) join (select k, count(*) b from t group by k) using (k)
# none another table
select * from (select k, sum(v) a from t group by k) join (select k, count(*) b from u group by k) using (k)
# none join on part of the keys
select * from (select k, j, sum(v) a from t group by k, j) join (select k, j, count(*) b from t group by k, j) using (k)
# none crossed keys
select * from (select k, j, sum(v) a from t group by k, j) x join (select k, j, count(*) b from t group by k, j) y on x.k = y.j and x.j = y.k
# none joined back on another column
select * from t join (select k, sum(v) a from t group by k) g on t.j = g.k
# none groups are preserved
select * from (select * from t where j = 1) r right join (select k, sum(v) a from t group by k) g on r.k = g.k
# none distinct joined back
select * from t join (select k, count(distinct v) a from t group by k) g using (k)
# none float key joined back
select * from t join (select f, sum(v) a from t group by f) g on t.f = g.f
# none global aggregate joined back
select * from t, (select max(v) m from t) where v < m
# none one shuffle already
select k, j, sum(m) from (select k, j, max(v) over (partition by k) m from t) group by k, j
# none collated keys (Spark 4)
with w as (select s collate utf8_lcase c, * from t)
select * from (select c, sum(v) a from w where j = 1 group by c) x full join (select c, count(*) b from w group by c) y on x.c = y.c
# fuse-aggregates *CSV whose bad values are null
select k, sum(a) from permissive group by k union all select k, sum(b) from permissive group by k
# none *CSV whose bad lines are dropped
select k, sum(a) from dropmalformed group by k union all select k, sum(b) from dropmalformed group by k
# fuse-aggregates strict CSV with the same filter
select k, sum(a) from failfast where k = 2 group by k union all select k, sum(b) from failfast where k = 2 group by k
# none strict CSV with different filters
select k, sum(a) from failfast where k = 2 group by k union all select k, count(*) from failfast group by k
