// Walks a figure of figures.gd. Its custom data is the phase of its stride, how long that is, and a shade.
shader_type spatial;

const float HIP = 0.84;

void vertex() {
	float stride = sin(INSTANCE_CUSTOM.x) * INSTANCE_CUSTOM.y;
	VERTEX.z += UV.x * stride * (HIP - VERTEX.y) * 0.55;
	VERTEX.x += stride * max(VERTEX.y - HIP, 0.0) * 0.1;
	COLOR.rgb *= INSTANCE_CUSTOM.z;
}

void fragment() {
	ALBEDO = COLOR.rgb;
}
