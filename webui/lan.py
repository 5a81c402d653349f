"""This computer's addresses on the local network, read from its interfaces. Nothing is sent."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

# Containers, virtual machines and tunnels have private addresses too, which no phone can reach.
_VIRTUAL_ADAPTERS = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox"),
    *("hyper-v", "tun", "utun", "tap", "wg", "tailscale", "zt"),
)
_HOME_ROUTERS = IPv4Network("192.168.0.0/16")


def lan_addresses() -> list[str]:
    """IPv4 addresses, the likeliest to be the table's Wi-Fi first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    ranked = sorted(
        (
            address.is_link_local,
            virtual,
            not address.is_private,
            address not in _HOME_ROUTERS,
            address,
        )
        for virtual, address in found
        if not address.is_loopback
    )
    return [str(address) for *_, address in ranked]
