/*
Package exact is the closed form. It takes time in proportion to the number of
steps, and knows nothing of limits on the whole task.

Each class of task is worked out alone and weighted by its share. R is the
number of restarts allowed, and C(k,d) the binomial coefficient. Names in
brackets are those of the code.

# 1. A visit (visit.go)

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

	M  [move]       moves on, in any way
	S  [stop]       is exhausted; M + S = 1
	F  [fine]       moves on right, and landed at most once
	B  [spoiled]    moves on wrong, or landed twice; F + B = M
	M₀ [quietMove]  moves on, and landed nothing
	S₀ [quietStop]  is exhausted, and landed nothing

Where the step has no blind write, M₀ = M and S₀ = S.

# 2. Passes side by side (triangle.go)

Checkpoints cut the chain into phases. A task that restarts j times in a phase
makes j passes that stop and then one that finishes. Given the causes, the
passes are independent and alike, and the causes of different steps are
independent. So all j+1 passes can be taken through the phase together, and
the sum over a step's causes can be taken at that step.

If k of the passes that will stop reach step i, the chance that d of them stop
there, and that the finishing pass moves on, is

	G(k,d) = Σc w·M·C(k,d)·S^d·M^(k−d)       [setFinishing]

For the task to succeed, the finishing pass must be fine, and the others must
land no blind write, since the fine one does:

	H(k,d) = Σc w·F·C(k,d)·S₀^d·M₀^(k−d)     [setFine]

# 3. Forward (walk.go)

The state before step i is (r,k): r restarts will have been used by the end of
this phase, and k ≤ r of the passes that stop are still running. With T either
G or H, its weight is a(i; r,k) [finishing, fine]:

	at the start    a(0; 0,0) = 1
	a new phase     a(i; r,k) = a(i; r−k,0)                [beginPhase]
	a step          a(i+1; r,m) = Σk≥m a(i; r,k)·T(k,k−m)  [forward]

beginPhase reads only the states with k = 0, which drops the histories in which
a pass that was to stop got through. After n steps,

	success  = Σr≤R a_H(n; r,0)    [complete]
	finished = Σr≤R a_G(n; r,0)

The same sum after i steps is the success of the first i steps alone
[SuccessByLength]. The term for one r does not depend on R, so one walk also
gives the success with fewer restarts [ByRestarts].

# 4. Backward (outcomes.go)

b(i; r,k) is the weight of completing the task from that state:

	at the end      b(n; r,0) = 1                          [setEnd]
	a step          b(i; r,k) = Σd T(k,d)·b(i+1; r,k−d)    [backward]

Where step i begins a phase, the step before it sees b′ in place of b: the
task may use any number j of restarts more, and has no pass left running.

	b′(i; r,0) = Σj b(i; r+j,j), and b′ = 0 for k > 0      [endPhase]

All of the task but step i then weighs this, with a as it is after beginPhase,
and b after endPhase:

	A(k,d) = Σr a(i; r,k)·b(i+1; r,k−d)                    [setAround]

so that Σ A·T is the whole task, and any other odds can stand in for T. The
odds that a task finishes but is spoiled at the step are X = G − H. They are
summed by cause, with B in place of M − F, to keep their digits [setSpoiled]:

	X(k,d) = Σc w·C(k,d)·( B·S^d·M^(k−d) + F·(S^d·M^(k−d) − S₀^d·M₀^(k−d)) )

A silently wrong task has a first spoiled step, with fine steps before it and
any that finish after it:

	silent_wrong = Σi Σk,d A[a_H, b_G](k,d)·X(k,d)

With a_G in place of a_H, the term for i is the chance that step i is spoiled
in a finished task [Marks]. Silent errors are shared out in that proportion.

Success is a polynomial in the F, S₀ and M₀ of each cause at each step, and an
ending's power is how often the task meets it. So if an ending has chance p,
and e is its rungs' cost times that chance [spent], successes spend
e·∂success/∂p on it. The slopes come from success = Σ A[a_H, b_H]·H. Each
stop at step i also repeats the first attempts of its phase up to i, which adds
S₀·∂success/∂S₀ times their price [addRecoveryCost]. The sum, divided by
success, is the recovery cost of a success [divideBySuccess].

# 5. Means over all tasks (means.go)

A task visits step i once in each pass that reaches it. The visit with r
restarts used comes after k passes of this phase that all stop, at step i or
later, as well as those that stopped before i. The chance U(i; k) that k
running passes all stop from i on is [allStop]

	U(i; k) = Σc u(i,c; k),  u = w·Σd C(k,d)·S^d·M^(k−d)·U(i+1; k−d)

with U = 1 for k = 0, and 0 otherwise, after the last step of a phase. The
chance of that visit, with cause c, is [eachVisit]

	V(i,c; r) = Σk a_G(i; r,k)·u(i,c; k)

Attempts, cost, time and rungs are Σ V times the mean for one visit, and cost
adds each checkpoint's price times the chance of finishing the steps before it.
A task gives up by stopping with no restart left: given_up = Σi,c V(i,c; R)·S.
zero_recovery is the product over the steps of the chance that the first
attempt is not flagged.

# 6. Hops (hops.go)

Section 3 is run again with each chance in H a polynomial, whose power counts
the hops, and the r restarts are added at the end. So powers past 10 − r are
merged [lastBin].
*/
package exact
