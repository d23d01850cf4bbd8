/*
Package exact is the closed form. It takes time in proportion to the number of
steps. It takes the steps in a row, and knows nothing of limits on the whole task.

Each class of task is worked out alone and weighted by its share. R is the
number of restarts allowed, and C(k,d) the binomial coefficient. Names in
brackets are those of the code.

# 1. A visit (ladder.go, visit.go, branches.go)

With q the chance that a step's first attempt fails, the step is stuck with
chance s = q·shared_cause, and otherwise fails with f = (q−s)/(1−s). Its cause
c is drawn once for the task, with these chances w(c) [chance]:

	transient                     1 − s
	stuck tool, fallbacks up      s·(1−dependency_share)·(1−fallback_overlap)
	stuck tool, fallbacks down    s·(1−dependency_share)·fallback_overlap
	broken dependency             s·dependency_share

Given c, a visit is a short chain of attempts. The chance that it is still
open, all attempts so far flagged, is split by whether the last one failed and
by how often a blind write has landed: 0, 1 or more [progress]. An attempt that
fails with chance x divides what is open into four [try]:

	right, accepted    (1−x)·(1−false_alarm)    moves on
	failed, missed     x·(1−recall)             moves on, wrong
	right, flagged     (1−x)·false_alarm        stays open
	failed, flagged    x·recall                 stays open

A right attempt lands a blind write. So does the share lost_ack of the failed
first attempts and retries, where the cause is transient. With
h(p) the chance 1−p as the class hardens it [harder], x is:

	a first attempt or a retry, if the step is stuck    1
	otherwise, unless the attempt before it failed      f
	a retry after such a failure                        y + (1−y)·E
	a fallback                  h(fallback_success), or 1 if they are down
	a replan                    h(replan_success)

Here y is h(retry_success) if that is set, and else f. E = exp(−(t+wait)/outage)
after a failed attempt of t seconds. With jitter, E is the mean over the wait:
for z = wait/outage, E = exp(−t/outage − z/2)·(1−exp(−z))/z [outageLasts].

What is open after the first attempt climbs the rungs in the policy's order.
Under triage it is first divided, by misclassify, between the rungs for its own
cause and those for the misreading [triage]. What is open after the last rung
is exhausted. That gives, for each c [visitOdds]:

	C  [all]      moves on right
	W             moves on wrong; M = C + W
	S             is exhausted; M + S = 1
	F  [fine]     moves on right, and landed at most once
	C₀, W₀, M₀, S₀ [quiet]    as above, and landed nothing

Where the step has no blind write, the quiet chances are the plain ones.

Given c, a visit's n branches are independent and alike. So x of them end right,
y wrong and z exhausted with chance n!/(x!·y!·z!)·C^x·W^y·S^z, and the quorum and
the vote sort those terms into the visit's own C, W and S [ofBranches].

# 2. Passes side by side (passes.go, kernel.go)

Checkpoints cut the chain into phases. A task that restarts j times in a phase
makes j passes that stop and then one that finishes. Given the causes, the
passes are independent and alike, and the causes of different steps are
independent. So all j+1 passes can be taken through the phase together, and
the sum over a step's causes can be taken at that step.

A stage is a step or a review. A pass goes through it in one of five ways:

	               a step    a review
	stays clean    C         1 − review_false_alarm
	gets marked    W         0
	stays marked   M         1 − review_recall
	stops, clean   S         review_false_alarm
	stops, marked  S         review_recall

A group g is the passes that are to stop and still run, a clean and b marked,
and whether the one that finishes is marked. A transition t takes g to another group:
it says how many of the a + b go each way, and which way the last pass moves
on. With no review, marks do not matter, so all passes count as marked, and a
group is one count. The chance of a transition is a kernel,

	G(t) = Σc w · (the last pass's way) · (orders) · Π way^passes    [setFinishing]

where orders counts how the passes can be dealt to the ways. For the task to
succeed, the last pass must be fine, and the others must land no blind write,
since the fine one does. H(t) is G(t) with F for the last pass, and the quiet
chances for the others [setFine].

# 3. Forward (walk.go, states.go)

The state before stage i is (r,g): r restarts will have been used by the end of
this phase, and g has no more than r passes. With T either G or H, its weight is
a(i; r,g) [finishing, fine]. Let done(i; r) sum it over the groups with no pass
left to stop, and let (k) be the group of k passes as a phase begins:

	at the start    a(0; 0,(0)) = 1
	a new phase     a(i; r,(k)) = done(i; r−k)                   [beginPhase]
	a stage         a(i+1; r,h) = Σ t from g to h a(i; r,g)·T(t)  [forward]

beginPhase reads only done, which drops the histories in which a pass that was
to stop got through. After all n stages,

	success  = Σr≤R done_H(n; r)    [complete]
	finished = Σr≤R done_G(n; r)

The same sum after any step, and its review, is the success of the steps so far
alone [SuccessByLength]. The term for one r does not depend on R, so one walk
also gives the success with fewer restarts [ByRestarts].

# 4. Backward (outcomes.go)

b(i; r,g) is the weight of completing the task from that state:

	at the end    b(n; r,g) = 1 where g has no pass left       [setEnd]
	a stage       b(i; r,g) = Σ t from g to h T(t)·b(i+1; r,h)  [backward]

Where stage i begins a phase, the stage before it sees b′ in place of b: the
task may use any number j of restarts more, and has no pass left running.

	b′(i; r,g) = Σj b(i; r+j,(j)) for such g, and else 0    [endPhase]

All of the task but stage i then weighs this, with a as it is after beginPhase,
and b after endPhase:

	A(t) = Σr a(i; r,g)·b(i+1; r,h)    [setAround]

so that Σ A·T is the whole task, and any other odds can stand in for T. The
odds that a task finishes but is spoiled at a step are X = G − H. To keep their
digits, they are summed from two parts: the last pass is wrong or lands twice,
or it is fine and another has landed [setSpoiled]. A silently wrong task has a
first spoiled step, with fine steps before it and any that finish after it:

	silent_wrong = Σi Σt A[a_H, b_G](t)·X(t)

With a_G in place of a_H, the term for i is the chance that step i is spoiled
in a finished task [Marks]. Silent errors are shared out in that proportion.

A[a_H, b_H](t)·H(t) is the chance of succeeding by way of transition t. Weighted by
the passes that go one way in t, it gives how often successes meet that way
[expectedVisits]. Each meeting costs the mean of the rungs of a visit that ends so,
and each stop also repeats the first attempts of its phase so far, with the
review if that is what stopped it [addRecoveryCost]. The sum, divided by success,
is the recovery cost of a success [divideBySuccess].

# 5. Means over all tasks (means.go)

A task visits stage i once in each pass that reaches it. The visit with r
restarts used comes after passes of this phase that all stop: those of a group
g at stage i or later, as well as those that stopped before i. With P the kernel
of those passes alone for cause c, the chance that g all stop from i on is

	U(i; g) = Σc u(i,c; g),  u = Σ t from g to h P(t)·U(i+1; h)    [allStop]

where after the last stage of a phase, U is 1 for the groups with no pass left
and otherwise 0. The chance of that visit, with cause c, is [eachVisit]

	V(i,c; r) = Σg a_G(i; r,g)·u(i,c; g)

Attempts, cost, time and rungs are Σ V times the mean for one visit, and cost
adds each checkpoint's price times the chance of finishing the stages before it.
A task gives up by stopping with no restart left, so given_up sums the terms of
V(i,c; R), each times the chance that its last pass stops. The mean number of
restarts is Σr r·done_G(n; r) + R·given_up. zero_recovery takes
one pass through the chain by the ways that have no hop [addZeroRecovery].

# 6. Hops (hops.go)

With no review and no branches, section 3 is run again with each chance in H a polynomial, whose power counts
the hops, and the r restarts are added at the end. So powers past 10 − r are
merged [lastBin].
*/
package exact
