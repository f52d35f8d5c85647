# Collectors take turns, so a share of time is divided by the time that the collector ran.
# A histogram is read in its classic form, or else in its native one.
groups:
  - name: gclab
    rules:
      - alert: GCLabDown
        expr: up{job="gclab"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "bench at {{ $labels.instance }} does not answer."

      - alert: GCLabRunFailed
        expr: increase(gclab_run_failures_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.collector }} failed ({{ $labels.kind }}) and is no longer being run."

      - alert: GCLabLongPause
        expr: |
          (
            sum by (collector, workload) (increase(gclab_pause_seconds_count[5m]))
              - sum by (collector, workload) (increase(gclab_pause_seconds_bucket{le="0.2"}[5m]))
            or
            histogram_count(sum by (collector, workload) (increase(gclab_pause_seconds[5m])))
              * histogram_fraction(0.2, +Inf, sum by (collector, workload) (increase(gclab_pause_seconds[5m])))
          ) > 0.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.collector }} paused for over 200 ms."

      - alert: GCLabMutatorsStalled
        expr: |
          sum by (collector, workload) (rate(gclab_stall_seconds_sum[5m]) or histogram_sum(rate(gclab_stall_seconds[5m])))
            / sum by (collector, workload) (rate(gclab_run_seconds_total[5m])) > 0.01
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.collector }} makes mutators wait for memory, which its pauses do not show."

      - alert: GCLabFallingBack
        expr: increase(gclab_evacuation_failures_total[5m]) > 0 or increase(gclab_in_place_relocations_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.collector }} had no room to copy into."
