from pathlib import Path

MARCH = Path(__file__).with_name("march.yaml")
