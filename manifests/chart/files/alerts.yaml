groups:
  - name: skewgate
    rules:
      - alert: SkewgateDown
        expr: absent(skewgate_ready == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica serves, so writes to guarded fields are refused. Run skewgate doctor.
      - alert: SkewgateCertificateExpiring
        expr: (skewgate_certificate_expiry_timestamp_seconds > 0) - time() < 14 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate or its CA expires within 14 days and has not been renewed.
      - alert: SkewgateCertificateFailing
        expr: skewgate_certificate_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate cannot be read or renewed. The log says why.
      - alert: SkewgateNotRegistered
        expr: skewgate_registration_failing == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A webhook configuration is missing, is empty or cannot be written. Run skewgate doctor.
      - alert: SkewgatePoliciesStale
        expr: skewgate_policy_age_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The policies have not been read for five minutes, so changes to them have no effect.
      - alert: SkewgatePolicyInvalid
        expr: skewgate_invalid_policies > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A policy is not in force as written. Its status or the log says why.
      - alert: SkewgateLookupsFailing
        expr: rate(skewgate_lookup_failures_total[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Related objects cannot be read, so version changes are refused. Run skewgate doctor.
      - alert: SkewgateStandingFault
        expr: sum by (guard, code) (skewgate_standing_faults) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Stored objects have the fault {{ $labels.code }}. See their Events, or run skewgate audit.
      - alert: SkewgateAuditFailing
        expr: skewgate_audit_failing == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The audit cannot read some guarded resources, so their faults are not counted. The log says why.
      - alert: SkewgateRecordsFailing
        expr: sum by (kind) (rate(skewgate_records_total{outcome="failed"}[30m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A write of kind {{ $labels.kind }} has failed, so a decision may not be on record. Run skewgate doctor.
      - alert: SkewgatePodsGated
        expr: max(skewgate_oldest_gate_seconds) > 30
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Pods wait at a gate, and skewgate can neither lift it nor delete them. Run skewgate doctor.
      - alert: SkewgateGatingPaused
        expr: max(skewgate_paused_namespaces) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Another webhook or policy refuses updates of pods, so new ones get no group. The log names the namespace.
      - alert: SkewgatePodsUnplaced
        expr: sum(increase(skewgate_placements_total{outcome="overdue"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Pods waited ten seconds for a leader, and now run in no group. Their Topology's status shows how many.
      - alert: SkewgateSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(skewgate_review_duration_seconds_bucket[10m]))) > 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One review in a hundred takes over two seconds.
      - alert: SkewgateAtLimit
        expr: rate(skewgate_refusals_total[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Requests or connections keep going past the limit on {{ $labels.limit }}.
      - alert: SkewgatePanicked
        expr: increase(skewgate_panics_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A bug let a write through unchecked. Please report the place that the log names.
