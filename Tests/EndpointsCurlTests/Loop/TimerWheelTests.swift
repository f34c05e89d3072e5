#if os(Linux)
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  struct TimerWheelTests {
    private let millisecond: Nanoseconds = 1_000_000

    @Test func firesEachLiveAlarmOnceAndWithinATick() {
      var random = SeededGenerator(seed: 7)
      var now = 12_345 * millisecond
      var wheel = TimerWheel<Nanoseconds>(now: now)
      let times = (0..<2000).map { _ in now + .random(in: 0..<100_000 * millisecond, using: &random)
      }
      let alarms = times.map { wheel.set($0, at: $0) }
      for alarm in alarms[..<1000].shuffled(using: &random) { wheel.cancel(alarm) }

      var fired: [Nanoseconds] = []
      var worstDelay: Nanoseconds = 0
      for _ in 0..<10_000 where wheel.nextFiring < .never {
        now = wheel.nextFiring
        while let time = wheel.popDue(now: now) {
          if time > now {
            _ = wheel.set(time, at: time)
          } else {
            fired.append(time)
            worstDelay = max(worstDelay, now - time)
          }
        }
      }
      #expect(fired.sorted() == times[1000...].sorted())
      #expect(worstDelay <= 17 * millisecond)
    }

    @Test func anAlarmInThePastFiresOnTheNextTick() {
      var wheel = TimerWheel<String>(now: 1000 * millisecond)
      _ = wheel.set("late", at: 0)
      let early = wheel.popDue(now: 1000 * millisecond)
      let due = wheel.popDue(now: 1017 * millisecond)
      #expect(early == nil && due == "late" && wheel.nextFiring == .never)
    }

    @Test func catchesUpAfterALongSleepInOrder() {
      var wheel = TimerWheel<Int>(now: 0)
      for second in [9, 1, 5] { _ = wheel.set(second, at: Int64(second) * 1000 * millisecond) }
      let fired = (0..<4).map { _ in wheel.popDue(now: 3_600_000 * millisecond) }
      #expect(fired == [1, 5, 9, nil])
    }

    @Test func extremeDurationsSaturate() {
      let durations: [Duration?] = [
        nil, .seconds(Int64.max), .seconds(Int64.min), .milliseconds(-1), .microseconds(1),
      ]
      #expect(durations.map { Nanoseconds($0) } == [.never, .never, 0, 0, 1000])
      #expect([-5, 0, 1, Nanoseconds.never].map(\.milliseconds) == [0, 0, 1, .max])
    }
  }
#endif
