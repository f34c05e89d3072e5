#if os(Linux)
  import CCurl
  import Endpoints
  import FoundationEssentials
  import Synchronization

  /// One exchange, from its call to its one completion.
  ///
  /// Unchecked: the caller's task owns it until `submit`, and the loop's thread from then on. Other
  /// threads use only `cancel`, which touches an atomic and the inbox. No access to a property spans a
  /// call that could come back here, so the hot ones, here and in the loop, skip exclusivity checks.
  final class Transfer: @unchecked Sendable {
    typealias Caller = UnsafeContinuation<Answer, any Error>

    enum Phase {
      case new
      /// Its body is being opened.
      case preparing
      case queued(HostQueue<Transfer>.Ticket)
      /// It holds one of its host's slots, and no handle yet.
      case promoted
      case running(EasyHandle)
      /// Its caller has been answered, but libcurl cannot let go of it yet.
      case abandoned(EasyHandle)
      case finished
    }

    let request: RequestBlock
    let shape: EasyHandle.Shape
    let host: HostKey
    let streamsResponse: Bool
    @exclusivity(unchecked) var phase = Phase.new
    @exclusivity(unchecked) var clock: TransferClock
    @exclusivity(unchecked) var alarm: TimerWheel<Transfer>.Alarm?
    /// Why the last socket could not be opened.
    var socketFailure: Int32?

    /// How often libcurl has begun to send the request.
    @exclusivity(unchecked) private(set) var sendCount = 0
    /// Whether a stream's reader has yet to take what it was given.
    @exclusivity(unchecked) private(set) var isReaderBehind = false

    private let inbox: Inbox
    /// What errors call the server.
    private let peer: String
    private let responseLimit: Int
    private let errorLimit: Int
    private let isIdempotent: Bool
    private let isCancelled = Atomic(false)
    @exclusivity(unchecked) private var caller: Caller?
    @exclusivity(unchecked) private var upload: Upload?
    @exclusivity(unchecked) private var progress: ProgressCounter?
    @exclusivity(unchecked) private var report: (@Sendable (TransferProgress) -> Void)?
    private var inlineLength: Int64 = 0
    @exclusivity(unchecked) private var hasConnected = false
    @exclusivity(unchecked) private var headReader: HeadReader
    @exclusivity(unchecked) private var timings = TransferTimings(reusedConnection: true)
    @exclusivity(unchecked) private var buffer: ResponseBuffer?
    @exclusivity(unchecked) private var channel: ResponseChannel?
    /// Set by a callback that ends the transfer. Success means that the answer stands as it is.
    @exclusivity(unchecked) private var verdict: Result<Void, any Error>?

    init(_ request: RawRequest, settings: CurlSettings, inbox: Inbox) throws {
      let proxy = try settings.proxies.proxy(for: request.address)
      let limits = request.limits
      let block = RequestBlock(request, isProxied: proxy != nil)
      shape = EasyHandle.Shape(
        body: block.bodyKind, decompresses: limits.decompresses,
        isSecure: request.scheme == "https",
        avoidsHTTP2: request.streamsResponse && !settings.library.canPauseHTTP2,
        proxy: proxy)
      self.request = block
      responseLimit = limits.maxResponseBytes
      errorLimit = limits.maxErrorBytes
      self.inbox = inbox
      host = HostKey(request.address)
      peer = settings.unixSocketPath ?? request.authority
      streamsResponse = request.streamsResponse
      isIdempotent = request.isIdempotent
      clock = TransferClock(limits)
      headReader = HeadReader(limit: limits.maxHeaderBytes)
      report = request.options.progress
      guard let body = request.body else { return }
      guard shape.body == .streamed else {
        inlineLength = body.length ?? 0
        return
      }
      upload = Upload(body)
      if !body.isInMemory { upload?.pump = UploadPump(body) { inbox.post(.upload($0, self)) } }
    }

    // MARK: From the caller's side

    func submit(for caller: Caller) {
      self.caller = caller
      do { try inbox.submit(.start(self)) } catch { complete(throwing: error) }
    }

    /// The flag covers a cancellation that reaches the loop before the transfer does.
    func cancel() {
      isCancelled.store(true, ordering: .sequentiallyConsistent)
      inbox.post(.cancel(self))
    }

    // MARK: From the loop

    var uploadLength: Int64? { upload?.length }
    var mayBeResolving: Bool { !hasConnected && sendCount == 0 }
    var waitsForUser: Bool { isReaderBehind || upload?.buffer.isStarved == true }

    /// Returns true if the body has to be opened before the transfer can queue.
    func openUpload() -> Bool {
      upload?.pump?.demand(pass: 0) != nil
    }

    func uploadOpened(length: Int64?) { upload?.length = length }

    func uploadProduced(_ chunk: Data?, pass: Int) {
      if upload?.buffer.isStarved == true { clock.noteActivity(now: .now) }
      upload?.produced(chunk, pass: pass)
    }

    /// Nil if libcurl will end the transfer itself, or may yet send it again on a new connection.
    var strandedUploadError: TransportError? {
      let mayBeResent = isIdempotent && !hasConnected && !headReader.hasBegun
      guard case .running(let handle) = phase, handle.paused == .sending, !mayBeResent else {
        return nil
      }
      return .closedDuringUpload(by: peer)
    }

    func readerCaughtUp() {
      isReaderBehind = false
      clock.noteActivity(now: .now)
    }

    func reasonToStop(now: Nanoseconds) -> (any Error)? {
      if isCancelled.load(ordering: .sequentiallyConsistent) { return CancellationError() }
      return clock.expiry(now: now, waitsForUser: waitsForUser)
        .map { clock.error(for: $0, mayHaveBeenSent: sendCount > 0) }
    }

    /// What the body threw, made to say whether any of the request had left.
    func bodyFailure(_ error: any Error) -> any Error {
      guard var error = error as? TransportError else { return error }
      error.mayHaveBeenSent = sendCount > 0
      return error
    }

    /// The error, if any, for a transfer that libcurl ended with `code`.
    func outcome(of code: CURLcode, on handle: EasyHandle) -> (any Error)? {
      switch verdict {
      case .success: return nil
      case .failure(let error): return error
      case nil where code == CURLE_OK && headReader.isComplete: return nil
      case nil:
        let context = CurlFailure.Context(
          authority: peer, proxy: shape.proxy?.name, wasSent: sendCount > 0,
          hasHead: headReader.isComplete, maxHeaderBytes: headReader.limit,
          connectTimeout: clock.connectLimit < .never ? .nanoseconds(clock.connectLimit) : nil,
          socketFailure: socketFailure)
        return handle.failure(code).transportError(in: context)
      }
    }

    /// Answers the caller, or ends the stream that the caller already has, and lets go of the user's
    /// closures and of everything that refers back to this transfer.
    func complete(throwing error: (any Error)?) {
      if error == nil { progress?.finish() }
      (upload, progress, report) = (nil, nil, nil)
      channel.take()?.finish(throwing: error)
      let body = buffer.take()
      guard let caller = caller.take() else { return }
      if error == nil, let body {
        caller.resume(returning: answer(.whole(body)))
      } else {
        caller.resume(throwing: error ?? CancellationError())
      }
    }

    // MARK: From libcurl, where false ends the transfer

    func willConnect() -> Bool {
      hasConnected = true
      return caller != nil
    }

    func willSend() -> Bool {
      guard caller != nil, !isCancelled.load(ordering: .relaxed) else {
        return fail(CancellationError())
      }
      // After a 417 to `Expect`, libcurl would drop the answer and send again without that header.
      guard !headReader.isComplete else {
        verdict = .success(())
        return false
      }
      // libcurl resends on a dead reused connection; a second attempt could charge a card twice.
      guard sendCount == 0 || isIdempotent else {
        return fail(TransportError.notResent(to: peer))
      }
      guard upload?.begin() != false else {
        return fail(TransportError.cannotRewind(for: peer))
      }
      if sendCount == 0, report != nil {
        progress = ProgressCounter(report, bytesToSend: upload.map(\.length) ?? inlineLength)
      }
      sendCount += 1
      clock.noteActivity(now: .now)
      return true
    }

    func serverClosedDuringUpload() { inbox.post(.serverClosed(self)) }

    /// Returns the number of bytes copied, zero at the end, or nil if libcurl must wait.
    func readBody(into destination: UnsafeMutableRawBufferPointer) -> Int? {
      guard let upload else { return 0 }
      clock.noteActivity(now: .now)
      defer { progress?.sent(total: upload.buffer.sentCount) }
      return upload.read(into: destination)
    }

    func received(headerLine line: UnsafeRawBufferPointer, on handle: EasyHandle) -> Bool {
      let now = Nanoseconds.now
      clock.noteActivity(now: now)
      if !headReader.hasBegun {
        if hasConnected { timings = handle.connectionTimings }
        timings.firstByte = .nanoseconds(now - clock.start)
      }
      do {
        if try headReader.read(line) { try beginBody(pool: handle.blocks) }
        return true
      } catch {
        return fail(error)
      }
    }

    func received(body bytes: UnsafeRawBufferPointer) -> Bool {
      clock.noteActivity(now: .now)
      if let channel {
        progress?.received(bytes: bytes.count)
        isReaderBehind = !channel.send(bytes)
        return true
      }
      do {
        guard let wantsMore = try buffer?.append(bytes) else { return false }
        progress?.received(bytes: bytes.count)
        if !wantsMore { verdict = .success(()) }
        return wantsMore
      } catch {
        return fail(error)
      }
    }

    private func answer(_ body: Answer.Body) -> Answer {
      Answer(status: headReader.status, headers: headReader.headers, timings: timings, body: body)
    }

    private func beginBody(pool: BlockPool) throws(TransportError) {
      if progress != nil {
        progress?.sent(total: inlineLength)
        let head = ResponseHead(
          status: ResponseStatus(code: headReader.status), headers: headReader.headers)
        progress?.received(head, decompresses: shape.decompresses)
      }
      // libcurl gives up an upload that is refused, but does not finish while it is paused.
      if upload != nil, headReader.status >= 300 { inbox.post(.resumeSending(self)) }
      guard !streamsResponse else { return beginStream() }
      buffer = ResponseBuffer(
        status: ResponseStatus(code: headReader.status), responseLimit: responseLimit,
        errorLimit: errorLimit)
      if shape.body != .head, let length = headReader.bodyLength(decompresses: shape.decompresses) {
        try buffer?.expect(length: length, pool: pool)
      }
    }

    private func beginStream() {
      let channel = ResponseChannel(
        resumeTransfer: { self.inbox.post(.resumeReceiving(self)) },
        cancelTransfer: { self.cancel() })
      self.channel = channel
      caller.take()?.resume(returning: answer(.stream(channel.makeBody())))
    }

    private func fail(_ error: any Error) -> Bool {
      if verdict == nil { verdict = .failure(error) }
      return false
    }
  }
#endif
