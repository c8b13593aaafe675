"""Who may call the server."""

import hmac
import ipaddress

from fastapi import HTTPException, Request


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def has_token(request: Request, token: str | None) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if not token or scheme.lower() != "bearer":
        return False
    return hmac.compare_digest(given.strip(" ").encode("latin-1"), token.encode())


def is_same_origin(request: Request) -> bool:
    """Or from no page at all."""
    origin = request.headers.get("origin")
    return origin is None or origin.partition("://")[2] == request.headers.get("host", "")


def require_caller(request: Request, token: str | None, refuse_proxied: bool) -> None:
    if token:
        if not has_token(request, token):
            raise HTTPException(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})
        return
    # Without a token, any web page that the operator opens could reach loopback, directly or by DNS rebinding.
    host = request.headers.get("host", "")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    is_proxied = any(header in request.headers for header in ("x-forwarded-for", "x-real-ip", "forwarded"))
    if not is_loopback(name.lower()) or not is_same_origin(request) or (refuse_proxied and is_proxied):
        raise HTTPException(403, "this server answers only local callers; set MOEQA_TOKEN to serve others")
