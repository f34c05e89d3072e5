#if os(Linux)
  /// Alarms that take constant time to set, cancel and fire, however many there are.
  ///
  /// An alarm fires at most one tick (17 ms) late. One that is set beyond the wheel's span (17 s)
  /// fires early, at the end of the span, so its owner checks the time and sets it again.
  struct TimerWheel<Element> {
    /// Names an alarm until it fires or is cancelled.
    typealias Alarm = Int

    private struct Node {
      var element: Element?
      var slot = 0
      var previous = -1
      var next = -1
    }

    private static var tickShift: Int64 { 24 }
    private static var slotCount: Int { 1024 }

    private var nodes: [Node] = []
    private var firstFree = -1
    private var heads = [Int](repeating: -1, count: slotCount)
    /// One bit for each slot that holds an alarm.
    private var occupied = [UInt64](repeating: 0, count: slotCount / 64)
    /// The earliest tick that has not fired.
    private var tick: Int64
    private var count = 0

    init(now: Nanoseconds) { tick = now >> Self.tickShift + 1 }

    /// When the next alarm fires.
    var nextFiring: Nanoseconds { nextOccupiedTick.map { $0 << Self.tickShift } ?? .never }

    mutating func set(_ element: Element, at time: Nanoseconds) -> Alarm {
      let due = min(max(time >> Self.tickShift + 1, tick), tick + Int64(Self.slotCount) - 1)
      let slot = Self.slot(of: due)
      let node = Node(element: element, slot: slot, next: heads[slot])
      var alarm = firstFree
      if alarm < 0 {
        alarm = nodes.count
        nodes.append(node)
      } else {
        firstFree = nodes[alarm].next
        nodes[alarm] = node
      }
      if node.next >= 0 { nodes[node.next].previous = alarm }
      heads[slot] = alarm
      occupied[slot / 64] |= 1 << UInt64(slot % 64)
      count += 1
      return alarm
    }

    @discardableResult
    mutating func cancel(_ alarm: Alarm) -> Element? {
      let node = nodes[alarm]
      if node.next >= 0 { nodes[node.next].previous = node.previous }
      if node.previous >= 0 {
        nodes[node.previous].next = node.next
      } else {
        heads[node.slot] = node.next
      }
      if heads[node.slot] < 0 { occupied[node.slot / 64] &= ~(1 << UInt64(node.slot % 64)) }
      nodes[alarm] = Node(next: firstFree)
      firstFree = alarm
      count -= 1
      return node.element
    }

    /// Removes and returns one alarm that is due. Call it until it gives nil.
    mutating func popDue(now: Nanoseconds) -> Element? {
      let current = now >> Self.tickShift
      guard current >= tick else { return nil }
      guard let due = nextOccupiedTick, due <= current else {
        tick = current + 1
        return nil
      }
      tick = due
      return cancel(heads[Self.slot(of: due)])
    }

    private static func slot(of tick: Int64) -> Int { Int(tick & Int64(slotCount - 1)) }

    private var nextOccupiedTick: Int64? {
      guard count > 0 else { return nil }
      var candidate = tick
      while true {
        let slot = Self.slot(of: candidate)
        let bits = occupied[slot / 64] >> UInt64(slot % 64)
        if bits != 0 { return candidate + Int64(bits.trailingZeroBitCount) }
        candidate += Int64(64 - slot % 64)
      }
    }
  }
#endif
