#if os(Linux)
  import CCurl
  import Endpoints

  /// Owns libcurl's handles and every unfinished transfer, and moves each through its phases.
  ///
  /// Unchecked: once started, it is used by its own thread alone.
  final class EventLoop: @unchecked Sendable {
    private let inbox: Inbox
    private let multi: MultiHandle
    private let canDropLookups: Bool
    @exclusivity(unchecked) private var hosts: HostQueue<Transfer>
    @exclusivity(unchecked) private var alarms = TimerWheel<Transfer>(now: .now)
    /// Transfers that were handed a slot. Starting them later keeps a run of failures from recursing.
    @exclusivity(unchecked) private var promoted: [Transfer] = []
    @exclusivity(unchecked) private var unfinishedCount = 0
    private var stopsWhenIdle = false

    private init(_ settings: CurlSettings, inbox: Inbox, doorbell: Doorbell) throws {
      self.inbox = inbox
      multi = try MultiHandle(settings, poller: SocketPoller(doorbell: doorbell))
      canDropLookups = settings.library.canDropLookups
      hosts = HostQueue(limit: settings.maxRequestsPerHost)
    }

    static func start(_ settings: CurlSettings, inbox: Inbox) throws -> Doorbell {
      let doorbell = try Doorbell()
      let loop = try EventLoop(settings, inbox: inbox, doorbell: doorbell)
      try LoopThread.detach { loop.run() }
      return doorbell
    }

    private func run() {
      var batch: [Inbox.Command] = []
      while true {
        fireAlarms()
        // A task on the loop answers one command with another. The bound keeps it from starving I/O.
        for _ in 0..<4 {
          inbox.take(into: &batch)
          if batch.isEmpty { break }
          for command in batch { perform(command) }
          batch.removeAll(keepingCapacity: true)
        }
        while !promoted.isEmpty { startPromoted() }
        multi.runTimerIfDue()
        collectFinished()
        if stopsWhenIdle, unfinishedCount == 0 { break }
        waitForSockets()
        collectFinished()
      }
      for case .run(let job, let executor) in inbox.close() { executor.runOnSharedPool(job) }
    }

    private func waitForSockets() {
      var timeout =
        promoted.isEmpty ? (min(multi.timerDue, alarms.nextFiring) - .now).milliseconds : 0
      if timeout > 0, !inbox.fallAsleep() { timeout = 0 }
      multi.wait(milliseconds: timeout)
      if timeout > 0 { inbox.wakeUp() }
      multi.serveReadySockets()
    }

    private func perform(_ command: Inbox.Command) {
      switch command {
      case .start(let transfer): admit(transfer)
      case .cancel(let transfer): abort(transfer, with: CancellationError())
      case .resumeReceiving(let transfer):
        transfer.readerCaughtUp()
        resume(transfer, .receiving)
      case .resumeSending(let transfer): resume(transfer, .sending)
      case .serverClosed(let transfer):
        if let error = transfer.strandedUploadError { abort(transfer, with: error) }
      case .upload(let event, let transfer): receive(event, for: transfer)
      case .run(let job, let executor): executor.run(job)
      case .stopWhenIdle: stopsWhenIdle = true
      }
    }

    // MARK: Starting

    private func admit(_ transfer: Transfer) {
      unfinishedCount += 1
      transfer.phase = .preparing
      guard transfer.openUpload() else { return enqueue(transfer) }
      checkClock(of: transfer, now: .now)
    }

    private func enqueue(_ transfer: Transfer) {
      guard let ticket = hosts.enter(transfer, for: transfer.host) else { return start(transfer) }
      transfer.phase = .queued(ticket)
      checkClock(of: transfer, now: .now)
    }

    private func startPromoted() {
      let transfers = promoted
      promoted.removeAll()
      for transfer in transfers {
        if case .promoted = transfer.phase { start(transfer) }
      }
    }

    private func start(_ transfer: Transfer) {
      let now = Nanoseconds.now
      transfer.phase = .promoted
      transfer.clock.startConnecting(now: now)
      guard checkClock(of: transfer, now: now) else { return }
      do {
        transfer.phase = .running(try multi.add(transfer))
      } catch {
        abort(transfer, with: error)
      }
    }

    // MARK: Running

    private func receive(_ event: UploadPump.Event, for transfer: Transfer) {
      switch (event, transfer.phase) {
      case (.failed(let error), _): abort(transfer, with: transfer.bodyFailure(error))
      case (.opened(let length), .preparing):
        transfer.uploadOpened(length: length)
        enqueue(transfer)
      case (.read(let chunk, let pass), .running):
        transfer.uploadProduced(chunk, pass: pass)
        resume(transfer, .sending)
      default: break
      }
    }

    private func resume(_ transfer: Transfer, _ direction: EasyHandle.Directions) {
      guard case .running(let handle) = transfer.phase else { return }
      let code = handle.resume(direction)
      if code != CURLE_OK { finish(transfer, transfer.outcome(of: code, on: handle)) }
    }

    private func fireAlarms() {
      let now = Nanoseconds.now
      while let transfer = alarms.popDue(now: now) {
        transfer.alarm = nil
        checkClock(of: transfer, now: now)
      }
    }

    /// Ends a transfer that is cancelled or out of time, or else sets its alarm and returns true.
    @discardableResult
    private func checkClock(of transfer: Transfer, now: Nanoseconds) -> Bool {
      if let error = transfer.reasonToStop(now: now) {
        abort(transfer, with: error)
        return false
      }
      if let alarm = transfer.alarm.take() { alarms.cancel(alarm) }
      let next = transfer.clock.nextCheck(now: now, waitsForUser: transfer.waitsForUser)
      if next < .never { transfer.alarm = alarms.set(transfer, at: next) }
      return true
    }

    // MARK: Finishing

    private func collectFinished() {
      while let (handle, code) = multi.nextFinished() {
        guard let transfer = handle.transfer else { continue }
        if case .abandoned = transfer.phase {
          multi.remove(handle, succeeded: false)
          transfer.phase = .finished
          unfinishedCount -= 1
        } else {
          finish(transfer, transfer.outcome(of: code, on: handle), succeeded: code == CURLE_OK)
        }
      }
    }

    private func abort(_ transfer: Transfer, with error: any Error) {
      // Before 7.87, removing a handle waits for its name look-up. Its callbacks end it instead.
      guard !canDropLookups, case .running(let handle) = transfer.phase, transfer.mayBeResolving
      else {
        return finish(transfer, error)
      }
      transfer.phase = .abandoned(handle)
      freeSlot(of: transfer)
      complete(transfer, error)
    }

    private func finish(_ transfer: Transfer, _ error: (any Error)?, succeeded: Bool = false) {
      switch transfer.phase {
      case .new, .abandoned, .finished: return
      case .preparing: break
      case .queued(let ticket): _ = hosts.withdraw(ticket)
      case .promoted: freeSlot(of: transfer)
      case .running(let handle):
        multi.remove(handle, succeeded: succeeded)
        freeSlot(of: transfer)
      }
      transfer.phase = .finished
      unfinishedCount -= 1
      complete(transfer, error)
    }

    private func freeSlot(of transfer: Transfer) {
      guard let next = hosts.leave(transfer.host) else { return }
      next.phase = .promoted
      promoted.append(next)
    }

    private func complete(_ transfer: Transfer, _ error: (any Error)?) {
      if let alarm = transfer.alarm.take() { alarms.cancel(alarm) }
      transfer.complete(throwing: error)
    }
  }
#endif
