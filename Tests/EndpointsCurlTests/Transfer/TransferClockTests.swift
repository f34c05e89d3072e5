#if os(Linux)
  import Testing
  @testable import EndpointsCurl

  struct TransferClockTests {
    private let queued = TransferClock(connectLimit: 10, idleLimit: 60, deadline: 1000)

    @Test func onlyTheDeadlineRunsInTheQueue() {
      #expect(queued.expiry(now: 999, waitsForUser: false) == nil)
      #expect(queued.expiry(now: 1000, waitsForUser: false) == .deadline)
      #expect(queued.nextCheck(now: 0, waitsForUser: false) == 1000)
    }

    @Test func connectingCountsFromLeavingTheQueue() {
      var clock = queued
      clock.startConnecting(now: 500)
      #expect([509, 510].map { clock.expiry(now: $0, waitsForUser: false) } == [nil, .connect])
      #expect(clock.nextCheck(now: 500, waitsForUser: false) == 510)
    }

    @Test func theAlarmSetWhileConnectingIsEarlyEnoughForAShortIdleLimit() {
      var clock = TransferClock(connectLimit: 100, idleLimit: 5, deadline: .never)
      clock.startConnecting(now: 0)
      #expect(clock.nextCheck(now: 0, waitsForUser: false) == 5)
      #expect(clock.expiry(now: 50, waitsForUser: false) == nil)
    }

    @Test func idlenessCountsFromTheLastActivityAndNotWhileTheUserIsAwaited() {
      var clock = queued
      clock.noteActivity(now: 100)
      #expect([159, 160].map { clock.expiry(now: $0, waitsForUser: false) } == [nil, .idle])
      #expect([999, 1000].map { clock.expiry(now: $0, waitsForUser: true) } == [nil, .deadline])
      #expect([false, true].map { clock.nextCheck(now: 150, waitsForUser: $0) } == [160, 210])
    }
  }
#endif
