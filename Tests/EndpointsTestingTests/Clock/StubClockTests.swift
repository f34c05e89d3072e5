import EndpointsTesting
import Testing

@Suite(.timeLimit(.minutes(2))) struct StubClockTests {
  @Test func skipsAndRecordsSleeps() async throws {
    let clock = StubClock()
    let erased: any Clock<Duration> = clock
    try await erased.sleep(for: .seconds(3600))
    try await erased.sleep(for: .seconds(-1))
    try await erased.sleep(for: .milliseconds(5))
    let expected: [Duration] = [.seconds(3600), .zero, .milliseconds(5)]
    #expect(clock.sleeps == expected)
    #expect(clock.now.offset == .milliseconds(3_600_005))
    #expect(clock.minimumResolution == .zero)
  }

  @Test func wakesOnlyTheSleepsThatHaveEnded() async throws {
    let clock = StubClock(advancesAutomatically: false)
    let short = Task { try await clock.sleep(for: .seconds(1)) }
    let long = Task { try await clock.sleep(for: .seconds(10)) }
    try await clock.waitForSleepers(2)
    clock.advance(by: .seconds(-5))
    clock.advance(by: .seconds(9))
    try await short.value
    long.cancel()
    await #expect(throws: CancellationError.self) { try await long.value }
    #expect(clock.now.offset == .seconds(9))
  }

  @Test func aCancelledTaskDoesNotSleep() async {
    let clock = StubClock()
    let task = Task {
      withUnsafeCurrentTask { $0?.cancel() }
      try await clock.sleep(for: .seconds(1))
    }
    await #expect(throws: CancellationError.self) { try await task.value }
    #expect(clock.sleeps.isEmpty)
  }
}
