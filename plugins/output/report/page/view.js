/* The 3D view. Each mesh is drawn once, with an instance for each particle that has it. */
/* global THREE, colourOf */
/* exported View, RAMP, SIGNED_RAMP, readFrame */
"use strict";

const POSE_BYTES = 32, BODY_FLOATS = 9, INSTANCE_FLOATS = 16;
const RAMP = ["#30307f", "#2a788e", "#22a884", "#7ad151", "#fde725"];
const SIGNED_RAMP = ["#1d4fa8", "#6f9fd8", "#c4c4c4", "#e8825a", "#b2182b"];

const decode = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0)).buffer;

function readFrame(frame) {
  const bytes = decode(frame.poses), floats = new Float32Array(bytes), shorts = new Int16Array(bytes),
        whole = new Uint32Array(bytes);
  const carried = new Float32Array(decode(frame.carried)), struts = decode(frame.struts),
        ends = new Uint32Array(struts), loads = new Float32Array(struts), count = bytes.byteLength / POSE_BYTES;
  return {
    time: frame.time,
    count,
    position: k => floats.subarray(8 * k, 8 * k + 3),
    turn: k => [1, 2, 3, 0].map(part => shorts[16 * k + 6 + part]),
    speed: k => floats[8 * k + 5],
    force: k => floats[8 * k + 6],
    body: k => whole[8 * k + 7],
    carried: (k, number) => carried[k * carried.length / count + number],
    bondCount: ends.length / 4,
    end: (k, which) => ends[4 * k + which],
    tension: k => loads[4 * k + 2],
    strain: k => loads[4 * k + 3],
  };
}

const VERTEX_SHADER = `
  attribute vec3 place, stretch, shift, tint;
  attribute vec4 turn;
  varying vec3 world, facing, colour;
  vec3 turned(vec3 v) { vec4 q = normalize(turn); return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
  void main() {
    world = place + turned(position * stretch + shift);
    facing = normalMatrix * turned(normal / stretch);
    colour = tint;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(world, 1.0);
  }`;

/* Through the cut one sees the inside of a solid's far side. Drawn flat, it looks like the cut face. */
const FRAGMENT_SHADER = `
  uniform vec4 cut;
  varying vec3 world, facing, colour;
  void main() {
    if (dot(world, cut.xyz) + cut.w < 0.0) discard;
    vec3 n = normalize(facing), light = normalize(vec3(-0.45, 0.65, 0.6));
    float shine = 0.18 * pow(max(dot(n, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0), 24.0);
    vec3 lit = colour * (0.3 + 0.2 * max(n.z, 0.0) + 0.68 * max(dot(n, light), 0.0)) + shine;
    gl_FragColor = vec4(gl_FrontFacing ? lit : mix(colour, vec3(1.0), 0.55), 1.0);
  }`;

class View {
  constructor(stage, data, frames) {
    this.stage = stage;
    this.frames = frames;
    this.bodies = new Float32Array(decode(data.bodies));
    this.renderer = new THREE.WebGLRenderer({antialias: true, alpha: true, preserveDrawingBuffer: true});
    this.renderer.setPixelRatio(window.devicePixelRatio);
    this.renderer.localClippingEnabled = true;
    stage.appendChild(this.renderer.domElement);
    this.scene = new THREE.Scene();
    this.cutPlane = new THREE.Plane(new THREE.Vector3(), 1);
    this.material = new THREE.ShaderMaterial({
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      side: THREE.DoubleSide,
      uniforms: {cut: {value: new THREE.Vector4(0, 0, 0, 1)}}
    });
    this.speciesColours =
        data.species.map((species, k) => new THREE.Color(colourOf(k)).lerp(new THREE.Color("white"), 0.22));
    [this.ramp, this.signedRamp] = [RAMP, SIGNED_RAMP].map(ramp => ramp.map(colour => new THREE.Color(colour)));
    this.bonds = this.addBonds();
    this.batches = this.countInstances(data.meshes.length).map((room, k) => this.addBatch(data.meshes[k], room));
    this.equipment = this.addEquipment(data);
    this.bounds = this.findBounds(data.status === "preview");
    this.addCamera(new THREE.Vector3(...data.gravity).negate());
  }

  /* For each mesh, the most particles that have it in any one frame. */
  countInstances(meshCount) {
    const most = new Array(meshCount).fill(1);
    for (const frame of this.frames) {
      const counts = most.map(() => 0);
      for (let k = 0; k < frame.count; k++) counts[this.bodies[BODY_FLOATS * frame.body(k)]]++;
      counts.forEach((count, mesh) => most[mesh] = Math.max(most[mesh], count));
    }
    return most;
  }

  addBatch(mesh, room) {
    const corners = new THREE.InterleavedBuffer(new Float32Array(decode(mesh)), 6);
    const instances =
        new THREE.InstancedInterleavedBuffer(new Float32Array(room * INSTANCE_FLOATS), INSTANCE_FLOATS, 1);
    const geometry = new THREE.InstancedBufferGeometry();
    for (const [name, buffer, size, offset] of [
             ["position", corners, 3, 0], ["normal", corners, 3, 3], ["place", instances, 3, 0],
             ["turn", instances, 4, 3], ["stretch", instances, 3, 7], ["shift", instances, 3, 10],
             ["tint", instances, 3, 13]])
      geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(buffer, size, offset));
    geometry.boundingSphere = new THREE.Sphere();
    const object = new THREE.Mesh(geometry, this.material);
    object.frustumCulled = false;
    this.scene.add(object);
    return {object, instances};
  }

  addBonds() {
    const room = 6 * Math.max(...this.frames.map(frame => frame.bondCount), 1), geometry = new THREE.BufferGeometry();
    for (const name of ["position", "color"])
      geometry.setAttribute(name, new THREE.BufferAttribute(new Float32Array(room), 3));
    const lines = new THREE.LineSegments(
        geometry, new THREE.LineBasicMaterial({vertexColors: THREE.VertexColors, clippingPlanes: [this.cutPlane]}));
    lines.frustumCulled = false;
    this.scene.add(lines);
    return lines;
  }

  addEquipment(data) {
    const group = new THREE.Group(), clippingPlanes = [this.cutPlane];
    for (const part of data.equipment) {
      const geometry = new THREE.BufferGeometry().setAttribute(
          "position", new THREE.BufferAttribute(new Float32Array(decode(part.corners)), 3));
      if (!geometry.attributes.position.count) continue;
      geometry.computeVertexNormals();
      /* A wall shows only its far side, so that it hides nothing. */
      const look = part.is_obstacle ? {color: 0xb4bac2, side: THREE.DoubleSide, clippingPlanes} :
                                      {color: 0xc9d2dc, transparent: true, opacity: 0.55, depthWrite: false};
      if (part.is_sheet && !part.is_obstacle) Object.assign(look, {side: THREE.DoubleSide, opacity: 0.25});
      const own = Object.assign(new THREE.Group(), {moves: part.moves});
      group.add(own);
      own.add(new THREE.Mesh(geometry, new THREE.MeshLambertMaterial(look)));
      const outline = this.outlineOf(geometry);
      if (!part.is_obstacle && outline.attributes.position.count)
        own.add(new THREE.LineSegments(outline, new THREE.LineBasicMaterial({color: 0x8793a0})));
    }
    if (data.cell)
      group.add(new THREE.Box3Helper(
          new THREE.Box3(...data.cell.map(corner => new THREE.Vector3(...corner))), new THREE.Color(0x8793a0)));
    this.scene.add(group);
    return group;
  }

  placeEquipment(number) {
    for (const part of this.equipment.children.filter(child => child.moves)) {
      part.visible = part.moves[number] !== null;
      if (!part.visible) continue;
      part.position.fromArray(part.moves[number][0]);
      part.quaternion.fromArray(part.moves[number][1]);
    }
  }

  /* EdgesGeometry welds vertices to four decimals, whatever their unit. */
  outlineOf(geometry) {
    geometry.computeBoundingSphere();
    const size = geometry.boundingSphere.radius / 100;
    return new THREE.EdgesGeometry(geometry.clone().scale(1 / size, 1 / size, 1 / size), 40).scale(size, size, size);
  }

  /* The view fits the last frame. Equipment counts only in a preview, if it moves, or if particles have left. */
  findBounds(isPreview) {
    const bounds = new THREE.Box3(), frame = this.frames[this.frames.length - 1], point = new THREE.Vector3();
    for (let k = 0; k < frame.count; k++) {
      const reach = this.bodies[BODY_FLOATS * frame.body(k) + 2];
      if (Number.isFinite(point.fromArray(frame.position(k)).lengthSq()))
        bounds.expandByPoint(point.addScalar(reach)).expandByPoint(point.subScalar(2 * reach));
    }
    const withEquipment = bounds.clone().expandByObject(this.equipment);
    if (withEquipment.isEmpty()) withEquipment.setFromCenterAndSize(point.setScalar(0), new THREE.Vector3(1, 1, 1));
    this.reach = withEquipment.getSize(point).length();
    const hasTurned = move => move && Math.abs(move[1][3]) < 0.99;
    const moves = this.equipment.children.some(part => part.moves && part.moves.some(hasTurned));
    const hasEmptied = this.frames.some(earlier => earlier.count > 2 * frame.count);
    return isPreview || moves || hasEmptied || bounds.isEmpty() ? withEquipment : bounds;
  }

  addCamera(up) {
    this.camera = new THREE.PerspectiveCamera(25);
    this.camera.up.copy(up.lengthSq() ? up.normalize() : up.set(0, 0, 1));
    const light = new THREE.DirectionalLight(0xffffff, 0.55);
    light.position.set(-0.45, 0.65, 0.6);
    this.camera.add(light, light.target);
    this.scene.add(this.camera, new THREE.AmbientLight(0xffffff, 0.6));
    this.orbit = new THREE.OrbitControls(this.camera, this.renderer.domElement);
    this.orbit.screenSpacePanning = true;
    this.orbit.addEventListener("change", () => this.draw());
    window.addEventListener("resize", () => this.draw());
    this.resetCamera();
  }

  resetCamera() {
    const sphere = this.bounds.getBoundingSphere(new THREE.Sphere()), up = this.camera.up;
    const front =
        new THREE.Vector3(...(Math.abs(up.y) < 0.7 ? [0.35, -1, 0] : [0.35, 0, 1])).projectOnPlane(up).normalize();
    const distance = sphere.radius / Math.sin(THREE.Math.degToRad(this.camera.fov / 2)) /
        Math.min(this.stage.clientWidth / this.stage.clientHeight, 1);
    this.camera.position.copy(front.addScaledVector(up, 0.33).setLength(distance).add(sphere.center));
    this.orbit.target.copy(sphere.center);
    this.orbit.update();
  }

  /* Takes off a share of the particles' extent, from the side that the camera starts on. */
  setCut(axis, share) {
    const sign = axis === "y" && Math.abs(this.camera.up.y) < 0.7 ? 1 : -1, {min, max} = this.bounds;
    this.cutPlane.normal.setScalar(0)[axis] = share ? sign : 0;
    this.cutPlane.constant = share ?
        -sign * (sign > 0 ? min[axis] + share * (max[axis] - min[axis]) : max[axis] - share * (max[axis] - min[axis])) :
        1;
    this.material.uniforms.cut.value.set(...this.cutPlane.normal.toArray(), this.cutPlane.constant);
  }

  rampColour(ramp, share, colour) {
    const at = Math.min(Math.max(share || 0, 0), 0.9999) * (ramp.length - 1), step = Math.floor(at);
    return colour.copy(ramp[step]).lerp(ramp[step + 1], at - step);
  }

  setBonds(frame, shareOf) {
    const {position, color} = this.bonds.geometry.attributes, blended = new THREE.Color();
    for (let k = 0; k < 2 * frame.bondCount; k++) {
      position.array.set(frame.position(frame.end(k >> 1, k % 2)), 3 * k);
      this.rampColour(this.signedRamp, shareOf(k >> 1), blended).toArray(color.array, 3 * k);
    }
    position.needsUpdate = color.needsUpdate = true;
    this.bonds.geometry.setDrawRange(0, 2 * frame.bondCount);
  }

  /* `shareOf` gives each particle or bond its place on the colour scale. Without it, particles go by their species. */
  setFrame(frame, shareOf, showsBonds) {
    const counts = this.batches.map(() => 0), blended = new THREE.Color();
    this.placeEquipment(this.frames.indexOf(frame));
    this.bonds.visible = showsBonds;
    if (showsBonds) this.setBonds(frame, shareOf);
    for (let k = 0; k < frame.count && !showsBonds; k++) {
      const body = this.bodies.subarray(BODY_FLOATS * frame.body(k), BODY_FLOATS * (frame.body(k) + 1));
      const values = this.batches[body[0]].instances.array, at = INSTANCE_FLOATS * counts[body[0]]++;
      values.set(frame.position(k), at);
      values.set(frame.turn(k), at + 3);
      values.set(body.subarray(3), at + 7);
      (shareOf ? this.rampColour(this.ramp, shareOf(k), blended) : this.speciesColours[body[1]])
          .toArray(values, at + 13);
    }
    this.batches.forEach(({object, instances}, mesh) => {
      object.geometry.maxInstancedCount = counts[mesh];
      object.visible = counts[mesh] > 0;
      instances.needsUpdate = true;
    });
  }

  draw() {
    const {clientWidth: width, clientHeight: height} = this.stage,
                                             distance = this.camera.position.distanceTo(this.orbit.target);
    if (this.size !== `${width} ${height}`) this.renderer.setSize(width, height);
    this.size = `${width} ${height}`;
    Object.assign(this.camera, {aspect: width / height, near: distance / 20, far: distance + 2 * this.reach})
        .updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }
}
