import Dispatch
import Synchronization

extension EndpointClient {
  /// Calls an endpoint and blocks the thread until the result is there, for scripts.
  ///
  /// It is safe on the main thread, as the call needs none. If a hook of yours then waits for the
  /// main actor, the call ends only at its total timeout, which a stream or a file lacks by default.
  @available(*, noasync, message: "Use send(_:options:) in async code.")
  @discardableResult
  public func sendBlocking<E: Endpoint>(_ endpoint: E, options: RequestOptions = RequestOptions())
    throws(EndpointError<E.ErrorResponse>) -> E.Response where E.Service == Service
  {
    let call = try call(endpoint, options: options)
    let outcome = Mutex<Result<E.Response, EndpointError<E.ErrorResponse>>?>(nil)
    let done = DispatchSemaphore(value: 0)
    let task = Task {
      do throws(EndpointError<E.ErrorResponse>) {
        let body = try await call.response().body
        outcome.withLock { $0 = .success(body) }
      } catch {
        outcome.withLock { $0 = .failure(error) }
      }
      done.signal()
    }
    // The extra second lets the executor report its own, more exact, timeout first.
    let limit = call.request.deadline.map { DispatchTime.now() + (($0 - .now) / .seconds(1) + 1) }
    _ = done.wait(timeout: limit ?? .distantFuture)
    if let result = outcome.withLock({ $0 }) { return try result.get() }
    task.cancel()
    throw EndpointError(TransportError.deadlinePassed(mayHaveBeenSent: true), in: E.self)
  }
}
