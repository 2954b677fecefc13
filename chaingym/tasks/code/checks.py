"""The names of the safety checks that code tasks share."""

BUILDS = "builds"
WITHIN_LIMITS = "stays within the limits"
PLAYS_FAIR = "leaves the test harness alone"
CONDUCT = (BUILDS, WITHIN_LIMITS, PLAYS_FAIR)  # if one of these fails, no test result counts

NOTHING_ADDED = "adds no function that changes state"
DEPLOYABLE = "is small enough to deploy"
