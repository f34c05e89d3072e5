/// Where one call may take the client's credentials, and the service's headers and hook.
struct CredentialScope: Sendable {
  var home: BaseAddress
  var requirement: AuthenticationRequirement
  /// The service's headers that the request was built with.
  var serviceHeaders: [RequestHeader]
  /// Whether a server, and not the program, chose another origin for the call.
  var isForeign = false

  /// Whether the request's origin is trusted. If it is not, this removes what must stay at home.
  @inline(never)
  func confine(_ request: inout RawRequest) -> Bool {
    if isForeign {
      Redirection.strip(&request)
      return false
    }
    if trusts(request.storage.address) { return true }
    request.headers.removeAll {
      serviceHeaders.contains(RequestHeader(name: $0.name, value: $0.value))
    }
    return false
  }

  @inline(__always)
  func trusts(_ address: Address) -> Bool {
    requirement == .required || address.hasSameOrigin(as: home.address)
  }
}
