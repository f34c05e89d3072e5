#if os(Linux)
  /// Waiters in the order that they came, any of whom can leave at no cost to the others.
  final class WaitingLine<Waiter> {
    typealias Ticket = Int

    private var waiters: [Ticket: Waiter] = [:]
    private var tickets: Range<Ticket> = 0..<0

    var isEmpty: Bool { waiters.isEmpty }

    func enter(_ waiter: Waiter) -> Ticket {
      let ticket = tickets.upperBound
      tickets = (isEmpty ? ticket : tickets.lowerBound)..<ticket + 1
      waiters[ticket] = waiter
      return ticket
    }

    func withdraw(_ ticket: Ticket) { waiters[ticket] = nil }

    func popFirst() -> Waiter? {
      while !isEmpty, let ticket = tickets.popFirst() {
        if let waiter = waiters.removeValue(forKey: ticket) { return waiter }
      }
      return nil
    }
  }
#endif
