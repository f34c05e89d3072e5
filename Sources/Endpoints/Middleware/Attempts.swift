import Synchronization

/// What lies below one call's middleware: credentials, then redirects, then the service's hook.
final class Attempts: RequestExecutor {
  private let finisher: RequestFinisher
  private let count = Atomic(0)
  private let mayHaveSent = Atomic(false)

  init(pipeline: Pipeline, scope: CredentialScope) {
    finisher = RequestFinisher(pipeline: pipeline, scope: scope)
  }

  func execute(_ request: RawRequest) async throws -> RawResponse {
    do {
      var request = request
      let isTrusted = finisher.scope.confine(&request)
      if let authenticator = finisher.authenticator(isTrusted: isTrusted) {
        return try await send(request, authenticatedBy: authenticator)
      }
      return try await send(&request, isTrusted: isTrusted, plainBody: request.body)
    } catch {
      throw callError(error)
    }
  }

  @inline(never)
  private func send(_ request: RawRequest, authenticatedBy authenticator: any EndpointAuthenticator)
    async throws -> RawResponse
  {
    let plainBody = request.body
    let first = try await authenticator.authenticated(request)
    var sent = first
    let response = try await send(&sent, isTrusted: true, plainBody: plainBody)
    // Another origin never saw the credentials, so its 401 says nothing of them.
    guard response.head.status == 401, !response.head.route.leftOrigin,
      first.isIdempotent || !response.head.route.wasActedOn,
      // Asked even when the body is spent, so that the next call gets a renewed credential.
      try await authenticator.shouldReplay(first, after: response), plainBody?.isReplayable != false
    else { return response }
    sent = try await authenticator.authenticated(request)
    return try await send(&sent, isTrusted: true, plainBody: plainBody)
  }

  /// Makes one attempt, with its redirects. `plainBody` is the body before any authenticator saw it.
  @inline(__always)
  private func send(_ request: inout RawRequest, isTrusted: Bool, plainBody: RawBody?) async throws
    -> RawResponse
  {
    let attempt = count.add(1, ordering: .relaxed).newValue
    // Any write would copy a request that the caller still holds.
    if request.attempt != attempt { request.attempt = attempt }
    if request.storage.options.progress != nil { Self.keepProgressRising(in: &request) }
    var route = AttemptRoute()
    route.leftOrigin = finisher.scope.isForeign
    var redirects = 0
    do {
      while true {
        var final = request
        try await finisher.finish(
          &final, isTrusted: isTrusted && !route.leftOrigin, isFirst: redirects == 0)
        var response = try await finisher.pipeline.exchange(final)
        mayHaveSent.store(true, ordering: .relaxed)
        response.head.route = route
        guard response.head.status.code / 100 == 3,
          try Self.redirect(
            &request, following: response.head, sent: final, route: &route, count: redirects,
            plainBody: plainBody)
        else { return response }
        redirects += 1
      }
    } catch {
      throw attemptError(error, route: route, wasRedirected: redirects > 0)
    }
  }

  // The rare paths have functions of their own, since their values would enlarge every call's frame.

  /// A redirect sends the body again or drops it, and neither may turn an attempt's count back.
  @inline(never)
  private static func keepProgressRising(in request: inout RawRequest) {
    let report = request.options.progress
    let mostSent = Atomic<Int64>(0)
    request.options.progress = { progress in
      var progress = progress
      let sent = mostSent.max(progress.bytesSent, ordering: .relaxed).newValue
      progress.bytesSent = sent
      progress.totalBytesToSend = progress.totalBytesToSend.map { max($0, sent) }
      report?(progress)
    }
  }

  /// Makes `request` the one that the response points to. Returns false if it points to none.
  @inline(never)
  private static func redirect(
    _ request: inout RawRequest, following head: ResponseHead, sent: RawRequest,
    route: inout AttemptRoute, count: Int, plainBody: RawBody?
  ) throws -> Bool {
    // The server resolves against the URL that it saw, which the hook may have changed.
    guard
      var next = try Redirection.request(
        following: head, after: request, sentTo: sent.address, count: count)
    else { return false }
    if head.status <= 303 { route.wasActedOn = true }
    if next.address.hasSameOrigin(as: sent.address) {
      // If the hook chose the host that answered, it will choose again.
      (next.address.scheme, next.address.authority) = (request.scheme, request.authority)
      Redirection.restoreQueryCredentials(&next, from: request)
    } else {
      if next.body != nil { next.body = plainBody }
      Redirection.strip(&next)
      route.leftOrigin = true
    }
    request = next
    return true
  }

  @inline(never)
  private func attemptError(_ error: any Error, route: AttemptRoute, wasRedirected: Bool)
    -> any Error
  {
    if var error = error as? TransportError {
      if wasRedirected { error.mayHaveBeenSent = true }
      if error.mayHaveBeenSent { mayHaveSent.store(true, ordering: .relaxed) }
      error.route = route
      return error
    }
    guard wasRedirected, let error = error as? InvalidRequestError else { return error }
    return TransportError(
      .redirectRefused, "the redirect was refused: \(error.message)", underlyingError: error)
  }

  @inline(never)
  private func callError(_ error: any Error) -> any Error {
    guard mayHaveSent.load(ordering: .relaxed), let error = error as? InvalidRequestError else {
      return error
    }
    return LaterAttemptInvalid(cause: error)
  }
}

/// Keeps a fault in a retry or a replay out of `invalidRequest`, which promises that nothing was sent.
private struct LaterAttemptInvalid: Error, CustomStringConvertible {
  let cause: InvalidRequestError
  var description: String { "An attempt was sent, but the next could not be made: \(cause)" }
}
