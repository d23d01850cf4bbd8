#!/bin/sh
# A synthetic stand-in for an agent, to try `agentodds measure` on. It calls no model: it rolls a die.
# The argument is its chance of success, in percent, on a task of middling difficulty.

# roll gives a number from 0 to 99, and the same one for the same words.
roll() { printf %s "$*" | cksum | cksum | { read -r sum _; echo $((sum / 7 % 100)); }; }

chance=$((${1:-70} + $(roll "$AGENTODDS_TASK") / 2 - 25))
luck=$(roll "$1" "$AGENTODDS_TASK" "$AGENTODDS_TRIAL")
sleep 0.1

echo "Refunding $AGENTODDS_TASK"
echo "{\"cost\": 0.0$((200 + 2 * luck)), \"tokens\": $((2000 + 20 * luck))}"
[ "$luck" -lt "$chance" ] # exit status 0 is a success, and 1 a failure
