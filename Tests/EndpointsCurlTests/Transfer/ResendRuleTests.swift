#if os(Linux)
  import CCurl
  import Testing
  @testable import EndpointsCurl

  struct ResendRuleTests {
    private func resends(
      isIdempotent: Bool, after finding: Attempt.Finding, wasFounder: Bool = false,
      onHTTP2: Bool = true
    ) -> Int {
      var rule = ResendRule(isIdempotent: isIdempotent)
      return (0..<100).first { _ in
        !rule.allowsResend(after: finding, wasFounder: wasFounder, onHTTP2: onHTTP2)
      } ?? 100
    }

    @Test func onlyAnIdempotentRequestOutlivesALostConnection() {
      #expect(resends(isIdempotent: false, after: .connectionLost) == 0)
      #expect(resends(isIdempotent: true, after: .connectionLost) == 4)
      #expect(resends(isIdempotent: true, after: .connectionLost, wasFounder: true) == 1)
      #expect(
        resends(isIdempotent: true, after: .connectionLost, wasFounder: true, onHTTP2: false) == 0)
    }

    @Test(arguments: [Attempt.Finding.refused, .demanded(.http1), .demanded(.bothOffered)])
    func anyUnreadRequestIsSentAgainAFewTimes(finding: Attempt.Finding) {
      #expect(resends(isIdempotent: false, after: finding) == 4)
    }

    @Test func aStreamIsUnreadOnlyAboveTheLastThatGoAwayNames() {
      var attempt = Attempt()
      attempt.wasSent = true
      let failure = CurlFailure(code: CURLE_HTTP2, detail: "")
      #expect(attempt.finding(after: failure, goAway: (0, 0)) == .connectionLost)
      attempt.note(.openedStream(7))
      let findings = [5, 7, .max].map { attempt.finding(after: failure, goAway: (0, $0)) }
      #expect(findings == [.refused, .connectionLost, .connectionLost])
    }

    @Test func aResponseIsCutShortIfItsOwnFramesLackAnEnd() {
      func part(_ stream: Int, isLast: Bool) -> LogLine {
        .part(stream: stream, bodyCount: 1, isLast: isLast)
      }
      let logs: [[LogLine]] = [
        [part(3, isLast: false)], [part(1, isLast: false)],
        [part(3, isLast: false), part(3, isLast: true)],
        [part(3, isLast: false), part(1, isLast: true)],
      ]
      let verdicts = logs.map { log in
        var attempt = Attempt()
        for line in [.openedStream(3)] + log { attempt.note(line) }
        return attempt.wasCutShort
      }
      #expect(verdicts == [true, false, false, true])
    }
  }
#endif
