/// Whether an endpoint is sent with the client's credentials.
public enum AuthenticationRequirement: Hashable, Sendable {
  /// The authenticator does not run.
  case none

  /// The authenticator runs, if there is one and the request goes to the service's origin.
  case optional

  /// The call fails as `invalidRequest` without a credential, from the authenticator or in an
  /// `Authorization` header. It also marks the endpoint's own base URL as safe for credentials.
  case required
}
