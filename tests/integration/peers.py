"""The other systems: a FHIR server, a webhook receiver and a monitor, each on loopback."""

import json
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs
from uuid import uuid4

from hl7apy.core import Message
from hl7apy.parser import parse_message

from benchmarks.processes import free_port


class Peer:
    def __init__(self):
        self.port, self.requests, self._server = free_port(), [], None
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        peer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                peer.requests.append((self.path, dict(self.headers), body))
                status, answer, headers = peer.answer(self.path, body)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Receiver(Peer):
    status, headers = 200, {}

    def answer(self, path, body):
        return self.status(body) if callable(self.status) else self.status, {}, self.headers

    def events(self, kind=None):
        return [event for *_, body in self.requests if kind in (None, (event := json.loads(body))["type"])]


class Fhir(Peer):
    """Transactions as FHIR R4 lays them down: all or nothing, conditional creates, and references rewritten."""

    refuses, loses_answer, ignores_filters = None, False, False

    def __init__(self):
        super().__init__()
        self.stored = {}

    def answer(self, path, body):
        if path == "/token":
            return 200, {"access_token": "granted"}, {}
        if self.refuses:
            return self.refuses, {"resourceType": "OperationOutcome", "issue": [{"diagnostics": "Not today"}]}, {}
        if path.endswith("/_search"):
            found = self.stored if self.ignores_filters else self._search(path.split("/")[-2], body.decode())
            return 200, {"type": "searchset", "entry": [{"resource": self.stored[name]} for name in found]}, {}
        entries = json.loads(body)["entry"]
        places = [self._place(entry["request"]) for entry in entries]
        text = json.dumps([entry["resource"] for entry in entries])
        for entry, (name, _) in zip(entries, places, strict=True):
            text = text.replace(f'"reference": "{entry.get("fullUrl")}"', f'"reference": "{name}"')
        if '"reference": "urn:' in text or len({name for name, _ in places}) < len(places):
            return 400, {"issue": [{"diagnostics": "a reference leads nowhere, or two entries overlap"}]}, {}
        for resource, (name, writes) in zip(json.loads(text), places, strict=True):
            if writes:
                self.stored[name] = resource | {"id": name.partition("/")[2]}
        answer = {"type": "transaction-response", "entry": [{"response": {"status": "200 OK"}} for _ in entries]}
        return 504 if self.loses_answer else 200, answer, {}

    def admit(self, record_number, encounter):
        """The hospital's own resources for a patient, which it returns."""
        patient = {"resourceType": "Patient", "identifier": [{"system": "urn:mrn", "value": record_number}]}
        visit = {"resourceType": "Encounter", "identifier": [{"system": "urn:visit", "value": encounter}]}
        visit["subject"] = {"reference": f"Patient/p{record_number}"}
        own = {f"Patient/p{record_number}": patient, f"Encounter/e{encounter}": visit}
        self.stored |= (own := {name: each | {"id": name.partition("/")[2]} for name, each in own.items()})
        return own

    def chart(self, record_number, kind=None):
        """All that points to this patient."""
        (patient,) = self._search("Patient", f"identifier=urn:mrn|{record_number}")
        held = (each for each in self.stored.values() if each.get("subject", {}).get("reference") == patient)
        return [resource for resource in held if kind in (None, resource["resourceType"])]

    def _place(self, request):
        if request["method"] == "PUT":
            return request["url"], True
        found = self._search(request["url"], request["ifNoneExist"])
        return (found[0], False) if found else (f"{request['url']}/{uuid4().hex}", True)

    def _search(self, kind, query):
        wanted = parse_qs(query)["identifier"][0]
        return [
            name
            for name, resource in self.stored.items()
            if name.startswith(f"{kind}/")
            and wanted in (f"{each['system']}|{each['value']}" for each in resource.get("identifier", []))
        ]


def obx(code, value, unit="", status="R", at="", flags=""):
    return f"OBX|1|NM|{code}^^MDC|1|{value}|{unit}||{flags}|||{status}|||{at}"


def oru(*segments, bed="ED^RESUS^1", at="20010101120000", header="ORU^R01^ORU_R01|{id}|P|2.6", application="Monitor"):
    msh = f"MSH|^~\\&|{application}|ED|||{at}||{header.format(id=uuid4().hex[:20])}"
    visit = [f"PV1||E|{bed}"] if bed else []
    return "\r".join([msh, "PID|||42^^^H^PI||Doe^Jane", *visit, f"OBR|1||1|1^x|||{at}", *segments]).encode()


class Hl7Client:
    """Built on hl7apy, which shares no code with the product's parser."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)

    def report(self, bed, **by_code):
        message = Message("ORU_R01", version="2.6")
        message.msh.msh_3, message.msh.msh_9, message.msh.msh_11 = "Monitor", "ORU^R01^ORU_R01", "P"
        message.msh.msh_10 = uuid4().hex[:20]
        result = message.add_group("ORU_R01_PATIENT_RESULT")
        result.add_group("ORU_R01_PATIENT").add_group("ORU_R01_VISIT").add_segment("PV1").pv1_3 = bed
        order = result.add_group("ORU_R01_ORDER_OBSERVATION")
        order.add_segment("OBR").obr_1 = "1"
        for code, (value, unit) in by_code.items():
            segment = order.add_group("ORU_R01_OBSERVATION").add_segment("OBX")
            segment.obx_2, segment.obx_3, segment.obx_5 = "NM", f"{code}^^MDC", str(value)
            segment.obx_6, segment.obx_11 = unit, "R"
        self.socket.sendall(message.to_mllp().encode())
        answer = self.answer()
        assert answer.msa.msa_2.value == message.msh.msh_10.value
        return answer.msa.msa_1.value

    def answer(self):
        """None if the server closed the connection."""
        frame = b""
        while not frame.endswith(b"\x1c\r"):
            if not (byte := self.socket.recv(1)):
                return None
            frame += byte
        assert frame.startswith(b"\x0b")
        return parse_message(frame[1:-2].decode())
