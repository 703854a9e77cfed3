groups:
  - name: notecoder
    rules:
      - alert: NotecoderDown
        expr: absent(notecoder_workers > 0)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No worker is ready, or the service cannot be scraped."}

      - alert: NotecoderFailing
        expr: >-
          sum(rate(notecoder_requests_total{status=~"5..", route!="/ready"}[5m]))
          / sum(rate(notecoder_requests_total{route!~"/health|/ready|/metrics"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Over 1% of requests fail or pass their deadline."}

      - alert: NotecoderOverloaded
        expr: >-
          sum(rate(notecoder_requests_total{status="429"}[5m]))
          / sum(rate(notecoder_requests_total{route!~"/health|/ready|/metrics"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of requests meet a full queue. Add workers."}

      - alert: NotecoderSlow
        expr: >-
          histogram_quantile(0.95,
          sum by (le) (rate(notecoder_request_seconds_bucket{route="/code-note"}[5m]))) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of notes take more than 2.5 seconds."}

      - alert: NotecoderWorkersDying
        expr: >-
          increase(notecoder_worker_starts_total[30m])
          > on (instance) sum by (instance) (notecoder_workers) + 2
        labels: {severity: warning}
        annotations: {summary: "Workers keep being replaced. Look for worker_died in the log."}

      - alert: NotecoderMixedModels
        expr: >-
          count by (task) (count by (task, version) (notecoder_model_info)) > 1
          or count by (code_system) (count by (code_system, version) (notecoder_code_system_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Workers serve different versions of one model."}

      - alert: NotecoderCodeSetOutdated
        expr: sum(increase(notecoder_notes_code_set_outdated_total[1h])) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Notes are dated past the model's newest code set. Update it."}

      - alert: NotecoderNothingRecommended
        expr: >-
          sum(increase(notecoder_notes_nothing_recommended_total[1h]))
          / (sum(increase(notecoder_notes_total[1h])) > 100) > 0.25
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Over a quarter of notes get no code. The feed may have changed."}

      - alert: NotecoderNoteLengthShifted
        expr: >-
          abs(log2(
          sum(increase(notecoder_note_characters_sum[1d]))
          / (sum(increase(notecoder_note_characters_count[1d])) > 100)
          / sum(increase(notecoder_note_characters_sum[1d] offset 1w))
          * (sum(increase(notecoder_note_characters_count[1d] offset 1w)) > 100))) > 1
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "Notes are twice or half as long as a week ago."}
