/// The last steps before an exchange: credentials, the service's hook, and the checks.
struct RequestFinisher: Sendable {
  let pipeline: Pipeline
  let scope: CredentialScope

  /// Makes the request what a call's first exchange would send.
  @inline(__always)
  func finalize(_ request: inout RawRequest) async throws {
    let isTrusted = scope.confine(&request)
    if let authenticator = authenticator(isTrusted: isTrusted) {
      request = try await authenticator.authenticated(request)
    }
    try await finish(&request, isTrusted: isTrusted, isFirst: true)
  }

  func authenticator(isTrusted: Bool) -> (any EndpointAuthenticator)? {
    isTrusted && scope.requirement != .none ? pipeline.authenticator : nil
  }

  @inline(__always)
  func finish(_ request: inout RawRequest, isTrusted: Bool, isFirst: Bool) async throws {
    if isTrusted { try await pipeline.service.prepare(request: &request) }
    try Self.check(request, needsCredential: isFirst && isTrusted && scope.requirement == .required)
  }

  @inline(never)
  private static func check(_ request: RawRequest, needsCredential: Bool) throws {
    if needsCredential, !request.credentials.arePresent, !request.headers.contains(.authorization) {
      throw InvalidRequestError(
        "the endpoint requires authentication, but there is no credential. "
          + "Give the client an authenticator that has one.")
    }
    try request.validate()
  }
}
