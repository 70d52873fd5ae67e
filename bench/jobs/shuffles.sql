-- Each job has a title, the query as people write it, and the same query rewritten by hand.

# Three joined aggregates
select * from (select user, sum(amount) a from events where kind = 0 group by user)
join (select user, count(*) b from events where kind < 3 group by user) using (user)
join (select user, max(amount) c from events group by user) using (user);
select user, sum(if(kind = 0, amount, null)) a, count_if(kind < 3) b, max(amount) c from events
group by user having count_if(kind = 0) > 0

# Aggregates in left joins
select * from (select user, count(*) a from events group by user)
left join (select user, sum(amount) b from events where kind < 2 group by user) using (user)
left join (select user, min(day) c from events where amount > 200 group by user) using (user);
select user, count(*) a, sum(if(kind < 2, amount, null)) b, min(if(amount > 200, day, null)) c from events group by user

# Unioned aggregates
select 'sum' what, user, sum(amount) n from events group by user
union all select 'count', user, count(*) from events group by user
union all select 'max', user, max(amount) from events group by user;
select what, user, n from (select user, sum(amount) a, count(*) b, max(amount) c from events group by user)
lateral view stack(3, 'sum', a, 'count', b, 'max', c) as what, n

# Four global aggregates
select * from (select sum(amount) a from events where day < 10), (select count(*) b from events where amount > 500),
(select max(user) c from events where kind = 1), (select min(amount) d from events where shop < 9);
select sum(if(day < 10, amount, null)) a, count_if(amount > 500) b, max(if(kind = 1, user, null)) c,
min(if(shop < 9, amount, null)) d from events

# Aggregate joined back
select user, day, amount, total from events join (select user, sum(amount) total from events group by user) using (user);
select user, day, amount, sum(amount) over (partition by user) total from events

# Correlated subquery
select user, day from events e where amount = (select max(amount) from events where user = e.user);
select user, day from (select *, max(amount) over (partition by user) most from events) where amount = most

# Three windows that share a key
select user, sum(amount) over (partition by user, day) a, rank() over (partition by user, shop order by amount) b,
max(amount) over (partition by user, kind) c from events;
select user, sum(amount) over (partition by user, day) a, rank() over (partition by user, shop order by amount) b,
max(amount) over (partition by user, kind) c from (select user, day, shop, kind, amount from events distribute by user)

# Two-level aggregate
select user, max(total) a from (select user, day, sum(amount) total from events group by user, day) group by user;
select user, max(total) a from (select user, day, sum(amount) total
from (select user, day, amount from events distribute by user) group by user, day) group by user

# Window over an aggregate
select user, shop, rank() over (partition by user order by sum(amount)) a from events group by user, shop;
select user, shop, rank() over (partition by user order by sum(amount)) a
from (select user, shop, amount from events distribute by user) group by user, shop
