#if os(Linux)
  import Endpoints

  /// The three timeouts of one transfer. Activity only notes the time, so it never moves an alarm.
  struct TransferClock {
    enum Expiry { case deadline, connect, idle }

    private enum Stage {
      case waiting
      case connecting
      case exchanging(lastActivity: Nanoseconds)
    }

    let connectLimit: Nanoseconds
    let idleLimit: Nanoseconds
    private let deadline: Nanoseconds
    private var stage = Stage.waiting
    /// How long an upload may stand still once it has been answered.
    private var stallLimit = Nanoseconds.never

    /// When the transfer left the queue.
    private(set) var start: Nanoseconds = 0

    init(connectLimit: Nanoseconds, idleLimit: Nanoseconds, deadline: Nanoseconds) {
      self.connectLimit = connectLimit
      self.idleLimit = idleLimit
      self.deadline = deadline
    }

    init(_ limits: RequestLimits) {
      self.init(
        connectLimit: Nanoseconds(limits.connectTimeout),
        idleLimit: Nanoseconds(limits.idleTimeout),
        deadline: limits.storedDeadline.map { Nanoseconds($0.timeLeft) + .now } ?? .never)
    }

    /// When bytes last moved, if the request has begun to leave.
    var lastActivity: Nanoseconds? { if case .exchanging(let last) = stage { last } else { nil } }

    var isWaiting: Bool { if case .waiting = stage { true } else { false } }

    mutating func startWaiting() { stage = .waiting }

    /// Going from one connection to another before anything is sent does not restart the limit.
    mutating func startConnecting(now: Nanoseconds) {
      if case .connecting = stage { return }
      start = now
      stage = .connecting
    }

    mutating func noteActivity(now: Nanoseconds) { stage = .exchanging(lastActivity: now) }

    var wasAnsweredEarly: Bool { stallLimit < .never }

    /// A server that has agreed may still want the rest of the body, so it is given longer.
    mutating func noteEarlyAnswer(isSuccess: Bool) {
      stallLimit = min(isSuccess ? 5_000_000_000 : 1_000_000_000, idleLimit)
    }

    func hasStalledAfterAnswer(now: Nanoseconds, waitsForUser: Bool) -> Bool {
      !waitsForUser && lastActivity.map { now >= $0 + stallLimit } == true
    }

    func expiry(now: Nanoseconds, waitsForUser: Bool) -> Expiry? {
      if now >= deadline { return .deadline }
      switch stage {
      case .waiting: return nil
      case .connecting: return now >= start + connectLimit ? .connect : nil
      case .exchanging(let last): return !waitsForUser && now >= last + idleLimit ? .idle : nil
      }
    }

    /// The earliest time at which a limit can pass, whatever happens until then.
    func nextCheck(now: Nanoseconds, waitsForUser: Bool) -> Nanoseconds {
      switch stage {
      case .waiting: deadline
      case .connecting: min(deadline, start + connectLimit, now + idleLimit)
      case .exchanging(let last):
        min(deadline, (waitsForUser ? now : last) + idleLimit, now + stallLimit)
      }
    }

    func error(for expiry: Expiry, mayHaveBeenSent: Bool) -> TransportError {
      switch expiry {
      case .deadline: .deadlinePassed(mayHaveBeenSent: mayHaveBeenSent)
      case .connect: .connectTimedOut(after: .nanoseconds(connectLimit))
      case .idle: .idleTimedOut(after: .nanoseconds(idleLimit))
      }
    }
  }
#endif
