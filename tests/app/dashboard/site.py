"""Two days of a small site whose text is full of markup and formulas.

`mix` has jobs across platforms, `idle` has no job records, and `wide` has more racks than a map draws.
"""

MARKUP = (
    "=1+1 **b** <i>x</i> ![a](http://localhost/a.png) www.example.org :red[c] $x$ {{ 1 }} '; --"
)
WIDE_RACKS = 1_200

FILES = {
    "inventory.csv": f"""cluster,node,gpus,platform,rack,building
mix,a1,8,a,r1,{MARKUP}
mix,a2,8,a,r1,{MARKUP}
mix,b1,8,b,r2,{MARKUP}
mix,b2,8,b,r2,{MARKUP}
mix,x1,8,,,
idle,i1,8,a,r1,north
{MARKUP},m1,8,{MARKUP},{MARKUP},north
"""
    + "".join(f"wide,w{n},4,c,r{n},south\n" for n in range(1, WIDE_RACKS + 1)),
    "faults.csv": f"""cluster,node,started_at,ended_at,failure_class,description,planned
mix,a1,2026-03-01 10:00,2026-03-01 16:00,hbm,{MARKUP},false
mix,b2,2026-03-02 04:00,,network,cable,false
mix,x1,2026-03-02 12:00,2026-03-02 18:00,,upgrade,true
idle,i1,2026-03-01 06:00,2026-03-01 18:00,gpu,off the bus,false
{MARKUP},m1,2026-03-01 06:00,2026-03-01 07:00,gpu,{MARKUP},false
wide,w1000,2026-03-01 00:00,2026-03-01 12:00,gpu,off the bus,false
""",
    "jobs.csv": f"""cluster,job_id,name,account,nodes,gpus,started_at,ended_at,state
mix,1,{MARKUP},{MARKUP},a[1-2],16,2026-03-01 00:00,2026-03-01 10:00,NODE_FAIL
mix,2,two,t,b1,8,2026-03-01 00:00,2026-03-02 00:00,COMPLETED
mix,3,three,t,"a2,b2",16,2026-03-01 20:00,2026-03-02 04:00,NODE_FAIL
mix,4,four,t,"a1,b1",16,2026-03-02 06:00,2026-03-02 08:00,NODE_FAIL
mix,5,five,t,x1,8,2026-03-02 00:00,2026-03-02 01:00,COMPLETED
mix,6,six,t,a1,8,2026-03-02 10:00,2026-03-02 11:00,FAILED
""",
}
