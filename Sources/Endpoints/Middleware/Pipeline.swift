import Synchronization

/// All of a client that does not depend on its types.
final class Pipeline: AcceptanceRule {
  let executor: any RequestExecutor
  let authenticator: (any EndpointAuthenticator)?
  let middleware: [any RequestMiddleware]
  let observers: [any ExchangeObserver]
  let options: RequestOptions
  let service: any WebService

  init(
    service: any WebService, executor: any RequestExecutor,
    authenticator: (any EndpointAuthenticator)?, middleware: [any RequestMiddleware],
    observers: [any ExchangeObserver], options: RequestOptions
  ) {
    self.service = service
    self.executor = executor
    self.authenticator = authenticator
    self.middleware = middleware
    self.observers = observers
    self.options = options
  }

  func accepts(_ head: ResponseHead) throws -> Bool { try service.accepts(head) }

  /// Runs a call from the first middleware down to the executor.
  @inline(__always)
  func response(to request: RawRequest, scope: CredentialScope) async throws -> RawResponse {
    let attempts = Attempts(pipeline: self, scope: scope)
    if middleware.isEmpty, request.storage.options.progress == nil {
      return try await attempts.execute(request)
    }
    return try await response(to: request, above: attempts)
  }

  @inline(never)
  private func response(to request: RawRequest, above attempts: Attempts) async throws
    -> RawResponse
  {
    var response = try await run(request, through: stack(on: attempts))
    // A middleware may have made the response itself.
    if response.head.endpointType == nil { response.head.attribute(to: request) }
    return response
  }

  private func run(_ request: RawRequest, through top: any RequestExecutor) async throws
    -> RawResponse
  {
    guard let report = request.options.progress else { return try await top.execute(request) }
    let relay = ProgressRelay(report)
    var request = request
    request.options.progress = relay.post
    do {
      var response = try await top.execute(request)
      if response.body.isInMemory {
        await relay.finish()
      } else {
        response.body = response.body.watched { _, _ in
          relay.close()
          return relay.task
        }
      }
      return response
    } catch {
      await relay.finish()
      throw error
    }
  }

  /// Makes the request what the executor would first get.
  @inline(__always)
  func finalize(_ request: inout RawRequest, scope: CredentialScope) async throws {
    let finisher = RequestFinisher(pipeline: self, scope: scope)
    if middleware.isEmpty { return try await finisher.finalize(&request) }
    request = try await caught(request, by: RequestCatcher(finisher: finisher))
  }

  @inline(never)
  private func caught(_ request: RawRequest, by catcher: RequestCatcher) async throws -> RawRequest
  {
    var thrown: (any Error)?
    do { _ = try await stack(on: catcher).execute(request) } catch { thrown = error }
    if let caught = catcher.request.withLock({ $0 }) { return caught }
    throw thrown ?? InvalidRequestError("a middleware answered the call, so there is no request.")
  }

  private func stack(on bottom: any RequestExecutor) -> any RequestExecutor {
    middleware.reversed().reduce(bottom) { MiddlewareLink(middleware: $1, next: $0) }
  }

  /// Stands where the first attempt would be sent, keeps its request, and unwinds the middleware.
  private final class RequestCatcher: RequestExecutor {
    let finisher: RequestFinisher
    let request = Mutex<RawRequest?>(nil)

    init(finisher: RequestFinisher) { self.finisher = finisher }

    func execute(_ request: RawRequest) async throws -> RawResponse {
      var final = request
      try await finisher.finalize(&final)
      self.request.withLock { $0 = $0 ?? final }
      throw CancellationError()
    }
  }
}
