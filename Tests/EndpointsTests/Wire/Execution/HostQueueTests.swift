import Endpoints
import Testing

struct HostQueueTests {
  private func key(_ url: String) -> HostKey { HostKey(Address(url)) }

  @Test func waitersGetSlotsInOrderUnlessWithdrawn() {
    var queue = HostQueue<Int>(limit: 2)
    let host = key("http://a")
    let tickets = (0..<8).map { queue.enter($0, for: host) }
    let withdrawn = [2, 5, 7].map { index in tickets[index].flatMap { queue.withdraw($0) } }
    _ = queue.enter(8, for: host)
    let promoted = (0..<6).map { _ in queue.leave(host) }
    #expect(tickets.prefix(2) == [nil, nil] && withdrawn == [2, 5, 7])
    #expect(promoted == [3, 4, 6, 8, nil, nil])
  }

  @Test func aPromotedWaiterCannotWithdraw() throws {
    var queue = HostQueue<Int>(limit: 1)
    let tickets = (0..<2).compactMap { queue.enter($0, for: key("http://a")) }
    let results = [queue.leave(key("http://a")), queue.withdraw(try #require(tickets.first))]
    #expect(results == [1, nil])
  }

  @Test func originsKeepTheirLinesWhenTheyTakeTurns() throws {
    var queue = HostQueue<Int>(limit: 1)
    let hosts = [key("http://a"), key("http://b")]
    let tickets = (0..<8).map { queue.enter($0, for: hosts[$0 % 2]) }
    let withdrawn = queue.withdraw(try #require(tickets[2]))
    let promoted = (0..<8).map { queue.leave(hosts[$0 % 2]) }
    let waits = hosts.map { queue.enter(0, for: $0) != nil }
    #expect(withdrawn == 2 && promoted == [4, 3, 6, 5, nil, 7, nil, nil])
    #expect(waits == [false, false])
  }

  @Test func eachOriginHasItsOwnSlots() {
    var queue = HostQueue<Int>(limit: 1)
    let waits = ["http://a", "https://a", "http://a:81", "http://b", "http://a/x"]
      .map { queue.enter(0, for: key($0)) != nil }
    let stranger = queue.leave(key("http://c"))
    #expect(waits == [false, false, false, false, true] && stranger == nil)
  }
}
