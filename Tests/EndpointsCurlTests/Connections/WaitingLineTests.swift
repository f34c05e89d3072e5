#if os(Linux)
  import Testing
  @testable import EndpointsCurl

  struct WaitingLineTests {
    @Test func waitersLeaveInOrderUnlessWithdrawn() {
      let line = WaitingLine<Int>()
      let tickets = (0..<5).map(line.enter)
      for index in [0, 2, 4] { line.withdraw(tickets[index]) }
      #expect([line.popFirst(), line.popFirst(), line.popFirst()] == [1, 3, nil])
      _ = line.enter(5)
      line.withdraw(tickets[1])
      #expect([line.popFirst(), line.popFirst()] == [5, nil])
    }
  }
#endif
